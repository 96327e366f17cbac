import type { Reader } from './reader.ts';

const LIMITS = { sessions: 24, steps: 25_000 };

/** The sessions that are in memory. Those least lately looked at make room. */
export class Shelf {
  private readonly readers = new Map<string, Reader>();

  peek(key: string): Reader | undefined {
    return this.readers.get(key);
  }

  keep<Kept extends Reader>(reader: Kept): Kept {
    this.readers.delete(reader.key);
    this.readers.set(reader.key, reader);
    for (const key of this.readers.keys()) if (key !== reader.key && this.isFull()) this.readers.delete(key);
    return reader;
  }

  /** For one that nobody has asked for yet: it replaces its older self, and pushes no other out. */
  offer(reader: Reader): void {
    if (this.readers.has(reader.key) || !this.isFull(1)) this.readers.set(reader.key, reader);
  }

  private isFull(extra = 0): boolean {
    const steps = [...this.readers.values()].reduce((sum, { history }) => sum + history.steps.length, 0);
    return this.readers.size + extra > LIMITS.sessions || steps > LIMITS.steps;
  }
}
