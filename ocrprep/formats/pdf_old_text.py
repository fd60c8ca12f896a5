"""Removing the hidden text of an earlier OCR run, so that the new layer is the only one."""

import pikepdf
from pikepdf import Name

_SHOWING = {"Tj", "TJ", "'", '"'}
_INVISIBLE = 3


def remove_hidden_text(pdf: pikepdf.Pdf, page: pikepdf.Page) -> None:
    contents = _without_hidden_text(page.obj, page.obj.get(Name.Resources), 0, set())
    if contents is not None:
        page.obj.Contents = pdf.make_stream(contents)


def _without_hidden_text(
    owner: pikepdf.Object, resources: pikepdf.Object | None, mode: int, seen: set[tuple[int, int]]
) -> bytes | None:
    """A page's or form's new content, or None if it hides no text. Forms that it draws are changed in place."""
    instructions = pikepdf.parse_content_stream(owner)
    saved_modes: list[int] = []
    hidden: list[int] = []  # since the last visible text of this text object, whose place depends on them
    dropped: set[int] = set()
    for index, instruction in enumerate(instructions):
        operator, operands = str(instruction.operator), instruction.operands
        if operator == "q":
            saved_modes.append(mode)
        elif operator == "Q" and saved_modes:
            mode = saved_modes.pop()
        elif operator == "Tr" and len(operands):
            mode = int(operands[0])
        elif operator in _SHOWING:
            hidden = [*hidden, index] if mode == _INVISIBLE else []
        elif operator in ("ET", "Tm", "Td", "TD", "T*"):
            dropped.update(hidden)
            hidden = []
        elif operator == "Do" and len(operands) and resources is not None:
            form = resources.get(Name.XObject, pikepdf.Dictionary()).get(str(operands[0]))
            if isinstance(form, pikepdf.Stream) and form.get(Name.Subtype) == Name.Form and form.objgen not in seen:
                seen.add(form.objgen)
                contents = _without_hidden_text(form, form.get(Name.Resources, resources), mode, seen)
                if contents is not None:
                    form.write(contents)
    if not dropped:
        return None
    next_line = pikepdf.ContentStreamInstruction([], pikepdf.Operator("T*"))  # what ' and " do besides showing text
    kept = [
        next_line if index in dropped else instruction
        for index, instruction in enumerate(instructions)
        if index not in dropped or str(instruction.operator) in "'\""
    ]
    return pikepdf.unparse_content_stream(kept)
