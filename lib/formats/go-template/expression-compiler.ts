import { type Allowance, checkOutputLength } from './allowance';
import { checkArity, type TemplateFunction, type TemplateFunctions } from './builtins';
import { DURATION_METHODS, GoDuration } from './duration-methods';
import type { Command, Operand, Pipeline } from './syntax';
import { TIME_METHODS } from './time-methods';
import { type GoMap, isTrue, kindOf, lookUp, typeName } from './values';

/** One rendering in progress. */
export interface Execution<Context> {
  context: Context;
  allowance: Allowance;
  variables: unknown[];
  output: string;
  /** What is being evaluated, so that an error can say where without a try block per call. */
  offset: number;
  calling: string | undefined;
}

export type Evaluate<Context> = (dot: unknown, run: Execution<Context>) => unknown;

/** Turns pipelines into closures. */
export class ExpressionCompiler<Context> {
  constructor(private readonly functions: TemplateFunctions<Context>) {}

  /** Evaluates the commands, then stores the result in the pipeline's variable. */
  pipeline(pipeline: Pipeline): Evaluate<Context> {
    const evaluate = this.commands(pipeline);
    const [slot] = pipeline.slots;
    if (slot === undefined) return evaluate;
    return (dot, run) => (run.variables[slot] = evaluate(dot, run));
  }

  commands({ commands }: Pipeline): Evaluate<Context> {
    let piped: Evaluate<Context> | undefined;
    for (const command of commands) piped = this.command(command, piped);
    return piped!;
  }

  private command({ head, args }: Command, piped?: Evaluate<Context>): Evaluate<Context> {
    const evaluators = args.map((arg) => this.operand(arg, []));
    return this.operand(head, piped ? [...evaluators, piped] : evaluators);
  }

  private operand(operand: Operand, args: Evaluate<Context>[]): Evaluate<Context> {
    if (operand.kind === 'function') return this.call(operand.name, args, operand.offset);
    if (operand.kind === 'field') return this.field(operand, args);
    if (args.length > 0) {
      return (_, run) => {
        run.offset = operand.offset;
        throw new Error('only a function takes arguments');
      };
    }
    switch (operand.kind) {
      case 'constant':
        return () => operand.value;
      case 'dot':
        return (dot) => dot;
      case 'variable':
        return (_, run) => run.variables[operand.slot];
      case 'group':
        return this.pipeline(operand.pipeline);
    }
  }

  private call(name: string, args: Evaluate<Context>[], offset: number): Evaluate<Context> {
    if (name === 'and' || name === 'or') return shortCircuit(name === 'or', args, offset);
    const target = this.functions[name]!;
    return (dot, run) => {
      const values = args.map((arg) => arg(dot, run));
      run.offset = offset;
      run.calling = name;
      checkArity(target.arity, values.length);
      const result = target.call(values, run.context);
      if (typeof result === 'string') checkOutputLength(result.length);
      run.calling = undefined;
      return result;
    };
  }

  private field(field: Operand & { kind: 'field' }, args: Evaluate<Context>[]): Evaluate<Context> {
    const { name, offset } = field;
    const receiver = this.operand(field.of, []);

    return (dot, run) => {
      const value = receiver(dot, run);
      if (value === undefined) return undefined;
      run.offset = offset;
      const kind = kindOf(value);
      if (kind === 'map' && args.length === 0) return lookUp(value as GoMap, name);
      if (kind === 'map') throw new Error(`${name} is not a method, but has arguments`);
      const method = methodOf(value, name);
      if (!method) throw new Error(`cannot read field ${name} of ${typeName(value)}`);
      checkArity(method.arity, args.length);
      return method.call(
        args.map((arg) => arg(dot, run)),
        value as never,
      );
    };
  }
}

function methodOf(value: unknown, name: string): TemplateFunction<never> | undefined {
  const ofTime = kindOf(value) === 'time' ? TIME_METHODS : {};
  const methods: TemplateFunctions<never> = value instanceof GoDuration ? DURATION_METHODS : ofTime;
  return Object.hasOwn(methods, name) ? methods[name] : undefined;
}

/** Gives the first argument whose truth is `decisive`, or else the last one. */
function shortCircuit<Context>(
  decisive: boolean,
  args: Evaluate<Context>[],
  offset: number,
): Evaluate<Context> {
  return (dot, run) => {
    run.offset = offset;
    checkArity([1, Infinity], args.length);
    let value: unknown;
    for (const arg of args) {
      value = arg(dot, run);
      if (isTrue(value) === decisive) break;
    }
    return value;
  };
}
