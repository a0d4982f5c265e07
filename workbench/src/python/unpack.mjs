// In JavaScript, since the build runs it in Node as it is.

/**
 * A pack is a line of JSON with each file's name and size, and then their contents.
 * @param {import("pyodide").PyodideAPI["FS"]} disk
 * @param {Uint8Array} pack
 */
export function unpack(disk, pack) {
  let position = pack.indexOf("\n".charCodeAt(0)) + 1;
  /** @type {[string, number][]} */
  const index = JSON.parse(new TextDecoder().decode(pack.subarray(0, position)));
  for (const folder of new Set(index.map(([name]) => name.slice(0, name.lastIndexOf("/"))))) {
    disk.mkdirTree(folder);
  }
  for (const [name, size] of index) {
    disk.writeFile(name, pack.subarray(position, position + size));
    position += size;
  }
}
