"""Columns that must never be guessed as the identifier that gets written out."""

import re

import numpy as np

from reportgen.intake import Column
from reportgen.text import fold, name_words

_FILLERS = {"key", "no", "nr", "num", "number", "code", "ref", "reference", "#", "id", "identifier", "nummer"}
_CONTACT_WORDS = {
    *("email", "mail", "phone", "telephone", "tel", "mobile", "cell", "msisdn", "fax", "address", "street"),
    *("zip", "zipcode", "postcode", "postal", "plz", "handy", "móvil", "celular", "portable"),
    *("whatsapp", "mobil", "gsm"),
}
_CONTACT_STEMS = re.compile("^(tel[eé][fp]|téléph|телефон)|电话|手机|電話|携帯|전화")
# National, tax, card and bank numbers, by their names in several countries.
_PRIVATE_NAMES = """
    ssn social sin nin nino ni nhs tin itin ein tfn vat pan aadhaar aadhar nric bsn dni nie nif cpf cnpj curp rfc
    rut pesel nip cnp cpr ahv nir inn инн снилс iban bban passport national tax taxpayer card cc bank licence
    license medicare citizen security insurance fiscal fiscale cédula cedula sécurité securite sécu seguridad
    kimlik tckn nik ktp rrn hkid cnic pps ppsn oib jmbg egn amka hetu routing
"""
_PRIVATE_WORDS = set(_PRIVATE_NAMES.split())
_PRIVATE_STEMS = re.compile(
    "^(steuer|ausweis|personalausweis|sozialvers|kreditkart|kartennum|kontonum|personnum|fødselsnum|henkilötun|паспорт"
    "|taxid|nationalid|creditcard|cardn|socialsec|burgerservice|rijksregister|rodné|pasaporte|passeport|reisepass)"
    "|tarjeta|^carte$|身份证|身分證|护照|卡号|マイナンバー|주민"
)
_PRIVATE_FORMS = re.compile(
    r"\d{3}-\d\d-\d{4}"  # United States
    r"|[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]"  # United Kingdom
    r"|\d{3}\.\d{3}\.\d{3}-\d\d|\d{6}-\d{4}(\d{3})?|\d{17}[\dX]|\d{8}-?[A-Z]"  # Brazil, Nordic, Korea, China, Spain
    r"|[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]|[A-Z]{5}\d{4}[A-Z]"  # Italy, India
    r"|[A-Z]{2}\d\d( ?[A-Z\d]){11,30}|\d{4}([ -]?\d{4}){3}|\d{4}( \d{4}){2}"  # IBAN, card, Aadhaar
    r"|(\d{4}[ -]?\d{0,4})?[ -]?[Xx*•]{4}[Xx*• -]*\d{4}"  # a card with its middle hidden
)
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")


def holds_emails(column: Column) -> bool:
    return column.kind == "text" and any(map(_EMAIL.fullmatch, column.contents.first_texts))


def is_reachable(column: Column) -> bool:
    """An email address, a phone number or a place. "Years at address" is a measure."""
    subject = "".join([word for word in name_words(column.name) if word not in _FILLERS][-1:])
    if subject in _CONTACT_WORDS or _CONTACT_STEMS.search(subject):
        return column.kind == "text" or all(
            len(text) > 3 for text in column.contents.first_texts[:20] if "." not in text
        )
    return holds_emails(column) or _holds_phone_numbers(column, subject)


def _holds_phone_numbers(column: Column, subject: str) -> bool:
    """With a country's prefix under any name; with a leading zero where the name says contact."""
    form = r"[+0][\d ()/-]{9,18}" if subject in ("contact", "kontakt", "contacto") else r"\+[\d ()/-]{10,18}"
    texts = column.contents.first_texts
    long = [text for text in texts if len(text) > 9]
    return len(texts) >= 10 and sum(bool(re.fullmatch(form, text)) for text in long) > 0.9 * len(texts)


def is_private_number(column: Column) -> bool:
    """By its form or its check digit under any name; by its name if its values are long codes."""
    texts = column.contents.first_texts
    if len(texts) < 10 or any(len(text) < 6 or sum(map(str.isdigit, text)) < 4 for text in texts[:10]):
        return False
    if np.mean([bool(_PRIVATE_FORMS.fullmatch(text)) or _passes_luhn(text) for text in texts]) > 0.9:
        return True
    words = name_words(fold(column.name) if column.name.isupper() else column.name)
    is_amount = column.kind == "number" and not all(len(text) >= 8 and text.isdigit() for text in texts)
    return not is_amount and any(word in _PRIVATE_WORDS or _PRIVATE_STEMS.search(word) for word in words)


def _passes_luhn(text: str) -> bool:
    """The check digit of payment cards, and of several countries' personal numbers."""
    digits = text.replace(" ", "").replace("-", "")
    if len(digits) < 9 or not (digits.isascii() and digits.isdigit()):
        return False
    return sum(sum(divmod(int(digit) * (1 + at % 2), 10)) for at, digit in enumerate(digits[::-1])) % 10 == 0
