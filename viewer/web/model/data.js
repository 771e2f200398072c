// Unpacking the tables that `packing.py` wrote into the page.

const ARRAYS = { int16: Int16Array, int32: Int32Array, float32: Int32Array, int64: Float64Array };

/** @returns {Promise<{header: object, tables: Object<string, Table>}>} */
async function unpack(base64) {
  const text = atob(base64);
  const deflated = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) deflated[at] = text.charCodeAt(at);
  const stream = new Response(deflated).body.pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const end = bytes.indexOf(0);
  const { header, layouts } = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  const tables = mapValues(layouts, (layout) => new Table(layout, bytes.subarray(end + 1)));
  return { header, tables };
}

function decodeColumn({ offset, planes, differences, type }, length, bytes) {
  const column = new ARRAYS[type](length);
  let last = 0;
  for (let row = 0; planes && row < length; row++) {
    let folded = 0;
    for (let plane = planes - 1; plane >= 0; plane--) {
      folded = folded * 256 + bytes[offset + plane * length + row];
    }
    const value = folded & 1 ? -(folded + 1) / 2 : folded / 2;
    column[row] = last = differences ? last + value : value;
  }
  return type === "float32" ? new Float32Array(column.buffer) : column;
}

/**
 * Each field is a typed array, decoded when it is first read. A field with a number for each
 * resource, unit or building is a list of such arrays.
 */
class Table {
  #fields;

  constructor({ length, fields }, bytes) {
    this.length = length;
    this.#fields = Object.keys(fields);
    const decode = (column) => decodeColumn(column, length, bytes);
    for (const [name, field] of Object.entries(fields)) {
      const get = () => {
        const value = Array.isArray(field) ? field.map(decode) : decode(field);
        Object.defineProperty(this, name, { value });
        return value;
      };
      Object.defineProperty(this, name, { get, configurable: true });
    }
  }

  /** Some rows as objects, with all their fields or else with only these. */
  rows(indices, names = this.#fields) {
    const rows = Array.from(indices, (index) => ({ index }));
    for (const name of names) {
      const [field, listed] = [this[name], Array.isArray(this[name])];
      for (const row of rows) {
        row[name] = listed ? field.map((column) => column[row.index]) : field[row.index];
      }
    }
    return rows;
  }

  row(index) {
    return this.rows([index])[0];
  }

  /** The indices of the rows that pass `test`. */
  where(test) {
    const found = [];
    for (let index = 0; index < this.length; index++) if (test(index)) found.push(index);
    return Int32Array.from(found);
  }

  /** In a table of spans, the indices of the rows that hold at `step`. */
  holding(step) {
    const { step: since, until } = this;
    const found = []; // as `where` does it, but this runs for every step shown
    for (let at = 0; at < since.length; at++)
      if (since[at] <= step && step < until[at]) found.push(at);
    return found;
  }

  /** In a table of spans that is sorted by `key`, the rows that have `value` there. */
  history(key, value) {
    const column = this[key];
    const first = countWhile(this.length, (index) => column[index] < value);
    const end = countWhile(this.length, (index) => column[index] <= value);
    return range(end, first);
  }

  /** In a table of spans that is sorted by tile, the rows of one tile at `step`. */
  about(tile, step) {
    const holds = (index) => this.step[index] <= step && step < this.until[index];
    return this.rows(this.history("tile", tile).filter(holds));
  }

  /** In a table of events, those of `indices` that have happened by `step`. */
  by(step, indices) {
    const count = countWhile(indices.length, (at) => this.step[indices[at]] <= step);
    return indices.subarray(0, count);
  }
}
