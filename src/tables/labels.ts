/** What the words in a row say of it. */
import { wordSet } from '../common/text.ts'

/** `sure` can only be a total. `bare` is "Total" alone, which is also a firm. `partial` is "Total North". */
export type TotalLabel = 'sure' | 'bare' | 'partial' | 'average'

const MAX_LABEL_CHARS = 60
const BARE = wordSet('total sum all overall suma summa toplam')
const SURE = wordSet(`totals subtotal subtotals grandtotal totalgeneral totalgénéral totalgeral soustotal totaux totale
  totales totalecomplessivo subtotale totaal subtotaal eindtotaal totalt ialt summe gesamt gesamtsumme gesamtbetrag
  gesamtergebnis insgesamt zwischensumme razem ogółem celkem spolu összesen yhteensä ukupno geneltoplam aratoplam jumlah
  tổngcộng итого итог всего общийитог всього усього разом общо σύνολο 合计 合計 总计 總計 小计 小計 总和 共计 総計 합계 총계
  소계 المجموع الإجمالي مجموع إجمالي جمعکل סהכ कुल कुलयोग รวม รวมทั้งหมด`)
const AVERAGE = wordSet('average avg mean median durchschnitt mittelwert moyenne promedio среднее 平均 平均值 평균')
const MENTION =
  /tota|sum|gesamt|razem|ogółem|celkem|spolu|összesen|yhteensä|ukupno|toplam|jumlah|i alt|tổng|average|^avg|^mean|^median|итог|всего|сього|разом|σύνολο|[计計계]|汇总|总和|平均|مجموع|إجمالي|סה.?כ|कुल|รวม/i
const UNSPACED = /[合总總小総][计計]|汇总|集計|[합총소]계/
const NOTE =
  /^(?:[*†‡#©※¹²³^]|[([]\w{1,2}[)\]]|(?:notes?|sources?|quelle|fuente|fonte|nota|источник|примечание)(?:$|[ :.])|注|备注|資料|资料|数据来源|来源|出典)/i
const SENTENCE_WORDS = 5

/** A quick test, for rows that show no other sign of being a total. */
export const mentionsTotal = (text: string): boolean => text.length <= MAX_LABEL_CHARS && MENTION.test(text)

export function totalLabel(text: string): TotalLabel | undefined {
  if (text.length > MAX_LABEL_CHARS) return undefined
  const words = text.toLowerCase().match(/[\p{L}\p{M}\d]+/gu) ?? []
  // A unit may follow in brackets.
  const whole = (text.toLowerCase().split(/[(（[]/)[0] as string).replace(/[^\p{L}\p{M}\d]/gu, '')
  if (SURE.has(whole)) return 'sure'
  if (BARE.has(whole)) return 'bare'
  if (AVERAGE.has(whole)) return 'average'
  const isTotal = (word: string): boolean => SURE.has(word) || word === 'total' || word === 'sum'
  return words.some(isTotal) || UNSPACED.test(text) ? 'partial' : undefined
}

export const opensNote = (text: string): boolean => NOTE.test(text)

export const readsAsNote = (text: string): boolean =>
  opensNote(text) || /: |：|。/.test(text) || text.split(' ', SENTENCE_WORDS).length === SENTENCE_WORDS
