"""Yes and no as people and spreadsheets write them, folded."""

from reportgen.utils.text import fold

_PAIRS = """
    yes/no y/n 1/0 true/false t/f ja/nein j/n ja/nee ja/nej ja/nei já/nei oui/non sí/no si/no sì/no sim/não sim/nao
    tak/nie ano/ne áno/nie da/ne da/nu igen/nem kyllä/ei jah/ei taip/ne jā/nē evet/hayır evet/hayir ναι/όχι ναι/οχι
    да/нет да/не так/ні כן/לא نعم/لا بله/خیر हाँ/नहीं हां/नहीं ya/tidak có/không ใช่/ไม่ใช่ ใช่/ไม่
    是/否 是/不是 有/无 有/無 はい/いいえ あり/なし 예/아니오 예/아니요 네/아니요
"""
# Excel's own words for TRUE and FALSE.
_EXCEL = """
    wahr/falsch vrai/faux verdadero/falso verdadeiro/falso vero/falso waar/onwaar sant/falskt sand/falsk sann/usann
    tosi/epätosi prawda/fałsz pravda/nepravda igaz/hamis adevărat/fals doğru/yanlış DOĞRU/YANLIŞ истина/ложь
    істина/хибність αληθές/ψευδές αληθες/ψευδες 真/假 真/偽 참/거짓
"""
_FOLDED = [fold(pair).split("/") for pair in (_PAIRS + _EXCEL).split()]
YES, NO = (list(dict.fromkeys(side)) for side in zip(*_FOLDED, strict=True))
