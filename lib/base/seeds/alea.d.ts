// The package's main module also loads six generators that we do not use, and node:crypto.
declare module 'seedrandom/lib/alea.js' {
  export default function alea(seed: string): () => number;
}
