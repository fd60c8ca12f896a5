"""What files of format version 1 take for granted, and do not state: the recogniser that was shipped with them."""

import string

ALPHABET = (
    f" {string.ascii_letters}{string.digits}{string.punctuation}"
    "àáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿāăąćċčďđēėęěğġģħīįķĺļľłńņňőœŕřśşšťūůűųŵŷźżžșțẽũıßÀÁ"
    "ÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝÞŸĀĂĄĆĊČĎĐĒĖĘĚĞĠĢĦĪĮĶĹĻĽŁŃŅŇŐŒŔŘŚŞŠŤŪŮŰŲŴŶŹŻŽȘȚẼŨİſꝛ⁊„«»–—¡¿§¶†°•©®±×½¼¾€£¥¢\u0303"
)
NETWORK = {"widths": [32, 64, 96], "features": 256, "reaches": [1, 0, 1, 4, 1, 0, 1, 7, 1, 0, 1], "depth": 2}
