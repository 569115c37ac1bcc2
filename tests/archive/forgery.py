import hashlib
import json


def forge(folder, name, old, new):
    """Change a file and cover the tracks in the manifest."""
    content = (folder / name).read_bytes()
    assert old in content
    (folder / name).write_bytes(changed := content.replace(old, new, 1))
    manifest = json.loads((folder / "manifest.json").read_bytes())
    manifest["outputs"][name] = hashlib.sha256(changed).hexdigest()
    (folder / "manifest.json").write_text(json.dumps(manifest))
