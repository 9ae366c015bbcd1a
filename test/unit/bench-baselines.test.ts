import { expect, test } from 'vitest'
import { spreadRanges } from '../../bench/page-ranges.ts'
import { turndown } from '../../bench/turndown.ts'
import { textOf } from '../support/convert.ts'

test.each([
  [117, ['19-23', '42-46', '65-69', '88-92', '111-115']],
  [25, ['1-5', '6-10', '11-15', '16-20', '21-25']],
  [24, []],
])('the pages timed in a PDF of %i all lie in it, and none comes twice', (pageCount, ranges) => {
  expect(spreadRanges(pageCount, 5, 5)).toEqual(ranges)
})

test.each([true, false])('with links %s, turndown gives the same addresses as squeeze', async (links) => {
  const html = '<p>See the <a href="https://example.org/fares">fares</a>. <img alt="A map" src="/map.png"></p>'
  for (const text of [turndown(html, { links }), await textOf(html, 'page.html', { links })]) {
    expect(text).toContain('fares')
    expect(text.includes('example.org')).toBe(links)
    expect(text).not.toContain('map.png')
  }
})
