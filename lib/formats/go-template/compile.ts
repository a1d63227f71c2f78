import { messageOf } from '../../base/errors';
import { positionAt } from '../../base/text/position';
import { Allowance, checkOutputLength } from './allowance';
import { BUILTINS, type TemplateFunctions } from './builtins';
import { TemplateError, TemplateExit } from './errors';
import { type Execution, ExpressionCompiler } from './expression-compiler';
import { formatValue } from './fmt';
import { parse } from './parser';
import type { Branch, Node } from './syntax';
import { type GoMap, isTrue, kindOf, sortedEntries, typeName } from './values';

export type GoTemplate<Context> = (data: unknown, context: Context) => string;

type Jump = 'break' | 'continue' | undefined;
type Step<Context> = (dot: unknown, run: Execution<Context>) => Jump | void;

/** Compiles Go text/template source. Each rendering hands its `context` to the functions. */
export function compileGoTemplate<Context>(
  source: string,
  ownFunctions: TemplateFunctions<Context>,
): GoTemplate<Context> {
  function fail(reason: string, offset: number): never {
    const { line, column } = positionAt(source, offset);
    throw new TemplateError(reason, line, column);
  }

  const functions = { ...BUILTINS, ...ownFunctions };
  const tree = parse(source, ['and', 'or', ...Object.keys(functions)], fail);
  const main = new NodeCompiler(functions, tree.definitions).nodes(tree.main);

  return (data, context) => {
    const run: Execution<Context> = {
      context,
      allowance: new Allowance(),
      variables: [data],
      output: '',
      offset: 0,
      calling: undefined,
    };
    try {
      main(data, run);
      return run.output;
    } catch (error) {
      if (error instanceof TemplateExit) throw error;
      return fail((run.calling ? `${run.calling}: ` : '') + messageOf(error), run.offset);
    }
  };
}

class NodeCompiler<Context> {
  private readonly expressions: ExpressionCompiler<Context>;
  private readonly templates = new Map<string, Step<Context>>();

  constructor(functions: TemplateFunctions<Context>, definitions: Map<string, Node[]>) {
    this.expressions = new ExpressionCompiler(functions);
    for (const [name, nodes] of definitions) this.templates.set(name, this.nodes(nodes));
  }

  nodes(nodes: Node[]): Step<Context> {
    const steps = nodes.map((node) => this.node(node));
    return (dot, run) => {
      for (const step of steps) {
        const jump = step(dot, run);
        if (jump) return jump;
      }
      return undefined;
    };
  }

  private node(node: Node): Step<Context> {
    switch (node.kind) {
      case 'text':
        return (_, run) => write(run, node.text);
      case 'action': {
        const evaluate = this.expressions.pipeline(node.pipeline);
        if (node.pipeline.slots.length > 0) return (dot, run) => void evaluate(dot, run);
        return (dot, run) => write(run, formatValue(evaluate(dot, run) ?? '<no value>'));
      }
      case 'if':
      case 'with':
        return this.condition(node);
      case 'range':
        return this.range(node);
      case 'template':
        return this.call(node);
      case 'break':
      case 'continue': {
        const jump = node.kind;
        return () => jump;
      }
    }
  }

  private condition(node: Branch): Step<Context> {
    const evaluate = this.expressions.pipeline(node.pipeline);
    const body = this.nodes(node.body);
    const otherwise = this.nodes(node.otherwise);
    return (dot, run) => {
      const value = evaluate(dot, run);
      if (!isTrue(value)) return otherwise(dot, run);
      return body(node.kind === 'with' ? value : dot, run);
    };
  }

  private range(node: Branch & { offset: number }): Step<Context> {
    const evaluate = this.expressions.commands(node.pipeline);
    const body = this.nodes(node.body);
    const otherwise = this.nodes(node.otherwise);
    const { slots } = node.pipeline;
    const [elementSlot, keySlot] = [...slots].reverse();

    return (dot, run) => {
      const value = evaluate(dot, run);
      for (const slot of slots) run.variables[slot] = value;
      run.offset = node.offset;

      let isEmpty = true;
      for (const [key, element] of entriesOf(value, keySlot !== undefined)) {
        isEmpty = false;
        run.offset = node.offset;
        run.allowance.iterate(1);
        if (keySlot !== undefined) run.variables[keySlot] = key;
        if (elementSlot !== undefined) run.variables[elementSlot] = element;
        if (body(element, run) === 'break') break;
      }
      return isEmpty ? otherwise(dot, run) : undefined;
    };
  }

  private call(node: Node & { kind: 'template' }): Step<Context> {
    const evaluate = node.pipeline && this.expressions.pipeline(node.pipeline);
    return (dot, run) => {
      const argument = evaluate?.(dot, run);
      const template = this.templates.get(node.name);
      run.offset = node.offset;
      if (!template) throw new Error(`template "${node.name}" is not defined`);

      const outerVariables = run.variables;
      run.variables = [argument];
      run.allowance.iterate(1);
      run.allowance.nested(() => template(argument, run));
      run.variables = outerVariables;
    };
  }
}

function write(run: Execution<unknown>, text: string): void {
  run.output += text;
  checkOutputLength(run.output.length);
}

function entriesOf(value: unknown, needsKeys: boolean): Iterable<[unknown, unknown]> {
  const kind = kindOf(value);
  if (kind === 'list') return (value as unknown[]).entries();
  if (kind === 'map') return sortedEntries(value as GoMap);
  if (kind === 'nil') return [];
  if (kind !== 'int') throw new Error(`range cannot iterate over ${typeName(value)}`);
  if (needsKeys) throw new Error('a range over an int takes one variable');
  return countUpTo(Number(value));
}

function* countUpTo(end: number): Iterable<[number, number]> {
  for (let count = 0; count < end; count++) yield [count, count];
}
