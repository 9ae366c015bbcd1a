import { copyFile, mkdir, writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { statOf } from './disk.ts'
import type { DemoOptions } from './options.ts'
import { INVOICES_NAME, makeSampleInvoices } from './sample-invoices.ts'
import { makeSamplePdf, SAMPLE_NAME } from './sample-pdf.ts'
import { makeSampleWorkbook, WORKBOOK_NAME } from './sample-workbook.ts'

/** Gives the names by which the agent reaches the demo's sources. The sample is there only if the user brought none. */
export async function fillWorkspace(
  workspace: string,
  { sources, web, workbookRows, invoices }: Pick<DemoOptions, 'sources' | 'web' | 'workbookRows' | 'invoices'>,
): Promise<string[]> {
  if (invoices) {
    await mkdir(join(workspace, INVOICES_NAME))
    for (const [name, content] of Object.entries(await makeSampleInvoices()))
      await writeFile(join(workspace, INVOICES_NAME, name), content)
    return [INVOICES_NAME]
  }
  if (workbookRows) {
    await writeFile(join(workspace, WORKBOOK_NAME), makeSampleWorkbook(workbookRows))
    return [WORKBOOK_NAME]
  }
  if (sources.length === 0) {
    await writeFile(join(workspace, SAMPLE_NAME), await makeSamplePdf())
    return [SAMPLE_NAME]
  }
  const names = []
  for (const source of sources) {
    const copy = join(workspace, basename(source))
    // A folder may be huge, so it is read where it is. So is a second file of the same name.
    const isCopied = web && statOf(source)?.isFile() && !statOf(copy)
    if (isCopied) await copyFile(source, copy)
    names.push(isCopied ? basename(source) : source)
  }
  return names
}

export const suggestedMessage = (sources: string[], question: string): string =>
  `${sources.map((source) => (/^[\p{L}\p{N}_./-]+$/u.test(source) ? source : `“${source}”`)).join(', ')}: ${question}`
