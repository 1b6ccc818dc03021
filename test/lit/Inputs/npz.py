"""npz.py PATH stored|deflated NAME=FILE... writes a zip archive of those files."""
import sys
import zipfile

path, method, *entries = sys.argv[1:]
with zipfile.ZipFile(path, "w", getattr(zipfile, "ZIP_" + method.upper())) as archive:
    for entry in entries:
        name, source = entry.split("=")
        # As NumPy does, whatever the size.
        with open(source, "rb") as file, archive.open(name, "w", force_zip64=True) as member:
            member.write(file.read())
