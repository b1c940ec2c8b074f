"""Small PDFs for the tests."""

import io

import pypdf
from pypdf.generic import DictionaryObject, NameObject, StreamObject


def pdf_of(*pages, password=None):
    writer = pypdf.PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    for text in pages:
        page, stream = writer.add_blank_page(300, 300), StreamObject()
        page[NameObject("/Resources")] = _dictionary({"/Font": {"/F1": font}})
        stream.set_data(f"BT /F1 12 Tf 20 200 Td ({text}) Tj ET".encode())
        page.replace_contents(stream)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-256")
    writer.write(file := io.BytesIO())
    return file.getvalue()


def _dictionary(fields):
    return DictionaryObject(
        {
            NameObject(key): _dictionary(value) if isinstance(value, dict) else NameObject(value)
            for key, value in fields.items()
        }
    )
