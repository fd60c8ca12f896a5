"""PDFs with text of their own, made from content streams."""

import io

import pikepdf
from pikepdf import Dictionary, Name

SIZE = (400, 200)
LINES = ["Send part O0-l1I/5S to ops@example.org now,", "and quote reference X7_qZ#4 on every parcel."]
TEXT = "\n".join(LINES)


def helvetica(**entries):
    return Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica, **entries)


def shown(text, x=20, y=170, state="", font="F", size=12):
    return f"q {state} BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET Q\n"


BODY = shown(LINES[0]) + shown(LINES[1], y=154)


def pdf_of(contents=BODY, change=lambda pdf: None, size=SIZE, **options):
    with pikepdf.new() as pdf:
        sheet = pdf.add_blank_page(page_size=size)
        sheet.Resources = Dictionary(Font=Dictionary(F=helvetica(Encoding=Name.WinAnsiEncoding)))
        sheet.Contents = pdf.make_stream(contents.encode("latin-1"))
        change(pdf)
        file = io.BytesIO()
        pdf.save(file, **options)
    return file.getvalue()


def mapped_font(meaning):
    """Adds the font /M, which shows ASCII and claims that each letter is `meaning(letter)`."""

    def change(pdf):
        codes = [f"<{code:02x}> <{meaning(chr(code)).encode('utf-16-be').hex()}>" for code in range(33, 127)]
        head = "1 begincodespacerange <00> <ff> endcodespacerange"
        table = f"begincmap {head} {len(codes)} beginbfchar {' '.join(codes)} endbfchar endcmap"
        pdf.pages[0].Resources.Font.M = helvetica(ToUnicode=pdf.make_stream(table.encode()))

    return change


def add_layer_that_is_off(pdf):
    """Content between "/OC /Off BDC" and "EMC" is in it."""
    layer = pdf.make_indirect(Dictionary(Type=Name.OCG, Name="Draft"))
    pdf.Root.OCProperties = Dictionary(OCGs=[layer], D=Dictionary(OFF=[layer]))
    pdf.pages[0].Resources.Properties = Dictionary(Off=layer)


def add_field(pdf, value, y=100, kind=Name.Tx, **entries):
    """A field with a value and no appearance, as programs fill them in."""
    field = Dictionary(Subtype=Name.Widget, FT=kind, T=f"field {y}", V=value, Rect=[120, y - 5, 300, y + 13], **entries)
    field = pdf.make_indirect(field)
    fonts = Dictionary(Font=Dictionary(F=helvetica()))
    if Name.AcroForm not in pdf.Root:
        pdf.Root.AcroForm = Dictionary(Fields=[], DA="/F 12 Tf 0 g", DR=fonts, NeedAppearances=True)
        pdf.pages[0].Annots = []
    pdf.Root.AcroForm.Fields.append(field)
    pdf.pages[0].Annots.append(field)


def add_image(pdf, data, size, **entries):
    """The image /I."""
    entries = {"ColorSpace": Name.DeviceGray, "BitsPerComponent": 8} | entries
    image = pdf.make_stream(data, Subtype=Name.Image, Width=size[0], Height=size[1], **entries)
    pdf.pages[0].Resources.XObject = Dictionary(I=image)
