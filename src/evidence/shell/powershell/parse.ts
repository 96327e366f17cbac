import { argument, expression, listOf, STARTS_EXPRESSION } from './parse-expression.ts';
import { BadSyntax, Scanner } from './scanner.ts';
import type { Argument, Expression, Parameter, Stage, Statement } from './syntax.ts';

const KEYWORD =
  /(?:if|foreach|while|for|param)(?=\s*\()|(?:try|do|begin|process|end)(?=\s*\{)|(?:function|switch|return|throw|exit|break|continue)(?![\w.-])/iy;
const STAGE_END = /[\n;|)}&]|$/y;
/** `[string[]]`, or `[Parameter(Mandatory)]`. */
const TYPE = /\[[\w.]+(?:\[[\w.]*\])?\]/y;
const ATTRIBUTE = /\[[\w.]+\([\s\S]{0,2000}?\)\]/y;

/** Undefined where it has a syntax error, or a construct that we do not read, such as a loop's label. */
export function parsePowerShell(text: string): Statement[] | undefined {
  try {
    return new Parser(text).statementsTo(/$/y);
  } catch (error) {
    if (error instanceof BadSyntax) return undefined;
    throw error;
  }
}

class Parser extends Scanner {
  statementsTo(closer: RegExp): Statement[] {
    const statements: Statement[] = [];
    for (;;) {
      while (this.take(/[\n;]+/y) ?? this.touch(ATTRIBUTE));
      if (this.take(closer) !== undefined) return statements;
      statements.push(this.statement());
    }
  }

  statement(): Statement {
    return this.nested(() => {
      this.skipLines();
      const keyword = this.take(KEYWORD)?.toLowerCase();
      return keyword ? this.construct(keyword) : this.chain();
    });
  }

  private block(): Statement[] {
    this.expect(/\{/y);
    return this.statementsTo(/\}/y);
  }

  private group(): Expression {
    this.expect(/\(/y);
    return { type: 'group', body: this.statementsTo(/\)/y) };
  }

  private construct(keyword: string): Statement {
    switch (keyword) {
      case 'if': {
        const branches: { test?: Expression; body: Statement[] }[] = [];
        do branches.push({ test: this.group(), body: this.block() });
        while (this.takeBelow(/elseif\b/iy));
        if (this.takeBelow(/else\b/iy)) branches.push({ body: this.block() });
        return { type: 'if', branches };
      }
      case 'foreach': {
        this.expect(/\(/y);
        const variable = this.expect(/\$\w+/y).slice(1);
        this.expect(/in\b/iy);
        const items = this.statement();
        this.expect(/\)/y);
        return { type: 'foreach', variable, items, body: this.block() };
      }
      case 'while':
      case 'for':
        return { type: 'repeat', parts: [this.group(), { type: 'group', body: this.block() }] };
      case 'do': {
        const body = this.block();
        this.expect(/while|until/iy);
        return { type: 'repeat', parts: [{ type: 'group', body }, this.group()] };
      }
      case 'switch':
        return this.cases();
      case 'try': {
        const body = this.block();
        const handlers: Statement[] = [];
        while (this.takeBelow(/catch\b[\w\s.,[\]]*/iy)) handlers.push(...this.block());
        return { type: 'try', body, handlers, cleanup: this.takeBelow(/finally\b/iy) ? this.block() : [] };
      }
      case 'begin':
      case 'process':
      case 'end':
        return { type: 'try', body: this.block(), handlers: [], cleanup: [] };
      case 'function': {
        const name = this.expect(/[\w:.-]+/y);
        const parameters = this.sees(/\(/y) ? [this.parameters()] : [];
        return { type: 'function', name, body: [...parameters, ...this.block()] };
      }
      case 'param':
        return this.parameters();
    }
    return { type: 'leave', keyword, value: this.sees(STAGE_END) ? undefined : this.statement() };
  }

  private cases(): Statement {
    while (this.take(/-\w+/y));
    const parts = [this.group()];
    this.expect(/\{/y);
    while (!this.takeBelow(/;?\s*\}/y)) {
      this.takeBelow(/;/y);
      this.skipLines();
      parts.push(argument(this), { type: 'group', body: this.block() });
    }
    return { type: 'repeat', parts };
  }

  private parameters(): Statement {
    const parameters: Parameter[] = [];
    this.expect(/\(/y);
    while (!this.takeBelow(/\)/y)) {
      if (parameters.length) this.expect(/,/y);
      let isSwitch = false;
      const mark = (): string | undefined => this.takeBelow(TYPE) ?? this.takeBelow(ATTRIBUTE);
      for (let type = mark(); type; type = mark()) isSwitch ||= /^\[switch/i.test(type);
      const name = this.expect(/\$\w+/y).slice(1);
      parameters.push({ name, isSwitch, otherwise: this.take(/=/y) ? expression(this, false) : undefined });
    }
    return { type: 'parameters', parameters };
  }

  private chain(): Statement {
    const statement = this.pipeline();
    const parts: { after?: string; statement: Statement }[] = [{ statement }];
    for (let after = this.take(/&&|\|\|/y); after; after = this.take(/&&|\|\|/y)) {
      this.skipLines();
      parts.push({ after, statement: this.pipeline() });
    }
    return parts.length > 1 ? { type: 'chain', parts } : statement;
  }

  private pipeline(): Statement {
    const stages: Stage[] = [];
    if (this.sees(STARTS_EXPRESSION)) {
      const target = this.spelt(() => expression(this));
      const operator = this.take(/(?:[-+*/%]|\?\?)?=/y);
      if (operator) return { type: 'assignment', target: target.value, operator, value: this.statement() };
      const stage = this.stage([target], false);
      if (stage.args.length > 1) this.fail();
      stages.push(stage);
    } else stages.push(this.call());
    while (this.takeBelow(/\|(?!\|)/y)) {
      this.skipLines();
      stages.push(this.call());
    }
    return { type: 'pipeline', stages, background: this.take(/&(?!&)/y) ? true : undefined };
  }

  private call(): Stage {
    this.take(/&(?!&)|\.(?=\s)/y);
    return this.sees(STAGE_END) ? this.fail() : this.stage([this.spelt(() => argument(this))], true);
  }

  private stage(args: Argument[], calls: boolean): Stage {
    const redirects: Stage['redirects'] = [];
    while (!this.sees(STAGE_END)) {
      if (this.sees(/</y)) this.fail();
      if (this.touch(/[\d*]>&\d|--%/y)) continue;
      const operator = this.touch(/[\d*]?>>?/y);
      if (operator) redirects.push({ operator, target: this.sees(STAGE_END) ? this.fail() : argument(this) });
      else args.push(this.spelt(() => listOf(this, () => argument(this))));
    }
    return { args, calls, redirects };
  }

  private spelt(read: () => Expression): Argument {
    const start = this.at;
    const value = read();
    return { value, written: this.since(start) };
  }
}
