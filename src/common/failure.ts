/** An expected way for a call to end. It carries facts only: `tools/` turns them into sentences. */
export class Failure<Problem extends { code: string } = { code: string }> extends Error {
  readonly problem: Problem

  constructor(problem: Problem) {
    super(problem.code)
    this.problem = problem
  }
}
