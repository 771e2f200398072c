"""Tables of numbers as compact text for a page. `web/model/data.js` unpacks it.

The text is base64 of one zlib stream: JSON, a zero byte, and each column's bytes. A column holds
its values, or their differences where those are smaller, with the sign folded into the lowest bit.
All its lowest bytes come first, then all the next, and so on, which is what compresses well.
"""

import base64
import json
import zlib
from collections.abc import Container, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Columns = Mapping[str, NDArray[Any]]  # of one length; a column may have several numbers in a row


def columns_of(rows: NDArray[Any], without: Container[str] = ()) -> Columns:
    return {name: rows[name] for name in rows.dtype.names or () if name not in without}


def pack(header: Mapping[str, Any], tables: Mapping[str, Columns]) -> str:
    body = bytearray()
    layouts = {name: _add_table(body, columns) for name, columns in tables.items()}
    text = json.dumps({"header": header, "layouts": layouts}, allow_nan=False)
    return base64.b64encode(zlib.compress(text.encode() + b"\0" + body)).decode()


def _add_table(body: bytearray, columns: Columns) -> dict[str, Any]:
    fields = {
        name: [_add(body, one) for one in values.T] if values.ndim == 2 else _add(body, values)
        for name, values in columns.items()
    }
    return {"length": len(columns["step"]), "fields": fields}


def _add(body: bytearray, column: NDArray[Any]) -> dict[str, Any]:
    """Append a column's bytes, and say how to read them. A float goes as its bits."""
    is_float = column.dtype == np.float32
    values = (column.view(np.int32) if is_float else column).astype(np.int64)
    whole, differences = _fold(values), _fold(np.diff(values, prepend=0))
    folded = min(whole, differences, key=lambda numbers: np.log1p(numbers, dtype=np.float32).sum())
    planes = (int(folded.max(initial=0)).bit_length() + 7) // 8
    bits = int(whole.max(initial=0)).bit_length()
    layout = {
        "offset": len(body),
        "planes": planes,
        "differences": folded is differences,
        "type": "float32" if is_float else f"int{next(n for n in (16, 32, 64) if bits <= n)}",
    }
    body += folded.astype("<u8").view(np.uint8).reshape(-1, 8)[:, :planes].T.tobytes()
    return layout


def _fold(numbers: NDArray[np.int64]) -> NDArray[np.uint64]:
    """0, -1, 1, -2, ... as 0, 1, 2, 3, ..."""
    return ((numbers << 1) ^ (numbers >> 63)).view(np.uint64)
