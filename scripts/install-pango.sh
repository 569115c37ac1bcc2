#!/bin/sh
# WeasyPrint lays out the PDF with Pango, which pip cannot install.
set -e
[ "$(id -u)" = 0 ] || sudo=sudo
echo "Installing Pango and a font for the PDF."
if command -v apt-get >/dev/null; then
    $sudo apt-get update -qq
    $sudo apt-get install -y -qq libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fonts-liberation fonts-dejavu-core
elif command -v dnf >/dev/null; then
    $sudo dnf install -y pango liberation-sans-fonts dejavu-sans-fonts
elif command -v brew >/dev/null; then
    brew install pango
else
    echo "No known package manager: see docs/install.md. Until then, reports will lack the PDF." >&2
fi
