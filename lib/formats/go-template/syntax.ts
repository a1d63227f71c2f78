// Variables are resolved while parsing: a `slot` is a variable's place in its template's frame.

export type Operand = { offset: number } & (
  | { kind: 'constant'; value: unknown }
  | { kind: 'dot' }
  | { kind: 'variable'; slot: number }
  | { kind: 'function'; name: string }
  | { kind: 'group'; pipeline: Pipeline }
  | { kind: 'field'; of: Operand; name: string }
);

export interface Command {
  head: Operand;
  args: Operand[];
}

export interface Pipeline {
  /** The variables that it declares or assigns. */
  slots: number[];
  commands: Command[];
}

export interface Branch {
  kind: 'if' | 'with' | 'range';
  pipeline: Pipeline;
  body: Node[];
  otherwise: Node[];
}

export type Node = { offset: number } & (
  | { kind: 'text'; text: string }
  | { kind: 'action'; pipeline: Pipeline }
  | { kind: 'template'; name: string; pipeline: Pipeline | undefined }
  | { kind: 'break' | 'continue' }
  | Branch
);

export interface Tree {
  main: Node[];
  definitions: Map<string, Node[]>;
}
