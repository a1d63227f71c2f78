/** Windows keeps these for devices, with any extension. */
const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)/i;
/** A dot at the start would hide the file, and two in a row are refused in a fixture's path. */
const UNFIT = /[<>:"/\\|?*\p{C}]|^\.|\.\.|[. ]$|^$/u;
const MOST_BYTES = 200;

/** Whether Linux, macOS and Windows can each hold all of these files, given by their segments. */
export function arePortablePaths(paths: readonly (readonly string[])[]): boolean {
  const spellings = new Map<string, string>();
  return paths.every((segments) =>
    segments.every((name, index) => {
      const path = segments.slice(0, index + 1).join('/');
      // macOS and Windows take `A1` and `a1` for one name, and macOS also two spellings of `é`.
      const folded = path.normalize('NFD').toUpperCase().toLowerCase();
      if (!spellings.has(folded)) spellings.set(folded, path);
      return isPortableName(name) && spellings.get(folded) === path;
    }),
  );
}

function isPortableName(name: string): boolean {
  return (
    !UNFIT.test(name) && !DEVICE.test(name) && new TextEncoder().encode(name).length <= MOST_BYTES
  );
}

/** The name of a file or folder for a document, whose own name may be that of a device. */
export function fileNameOf(documentName: string): string {
  return DEVICE.test(documentName) ? `${documentName}-job` : documentName;
}
