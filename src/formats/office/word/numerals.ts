import Nzh from 'nzh'
import { roman } from '../../roman.ts'

type Numeral = (number: number) => string | undefined

/** Past this, letters and Roman numerals would grow without bound. */
const MAX_SPELT_NUMBER = 3999
const ORDINAL_ENDINGS: Record<string, string> = { one: 'st', two: 'nd', few: 'rd', other: 'th' }
const SMALL_CARDINALS =
  'One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen Sixteen Seventeen Eighteen Nineteen Twenty'
const SMALL_ORDINALS =
  'First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth Thirteenth Fourteenth Fifteenth Sixteenth Seventeenth Eighteenth Nineteenth Twentieth'

const listed =
  (signs: string | string[]): Numeral =>
  (number) =>
    signs[number - 1]
/** After z come aa and bb. */
const lettered =
  (letters: string): Numeral =>
  (number) =>
    letters.charAt((number - 1) % letters.length).repeat(Math.ceil(number / letters.length))
const digitwise =
  (digits: string): Numeral =>
  (number) =>
    String(number).replace(/\d/g, (digit) => digits.charAt(Number(digit)))
const enclosed =
  (first: string, count: number): Numeral =>
  (number) =>
    number <= count ? String.fromCharCode(first.charCodeAt(0) + number - 1) : undefined
const upper =
  (numeral: Numeral): Numeral =>
  (number) =>
    numeral(number)?.toUpperCase()

const latin = lettered('abcdefghijklmnopqrstuvwxyz')
const russian = lettered('абвгдежзиклмнопрстуфхцчшщыэюя')
const chinese: Numeral = (number) => Nzh.cn.encodeS(number)
const chineseDigits = digitwise('〇一二三四五六七八九')
const chineseCounting: Numeral = (number) => (number < 100 ? chinese : chineseDigits)(number)
const fullWidth = digitwise('０１２３４５６７８９')

const NUMERALS = new Map<string, Numeral>(
  Object.entries({
    lowerLetter: latin,
    upperLetter: upper(latin),
    lowerRoman: roman,
    upperRoman: upper(roman),
    russianLower: russian,
    russianUpper: upper(russian),
    decimalZero: (number: number) => String(number).padStart(2, '0'),
    ordinal: (number: number) =>
      `${number}${ORDINAL_ENDINGS[new Intl.PluralRules('en', { type: 'ordinal' }).select(number)]}`,
    cardinalText: listed(SMALL_CARDINALS.split(' ')),
    ordinalText: listed(SMALL_ORDINALS.split(' ')),
    chineseCounting,
    taiwaneseCounting: chineseCounting,
    chineseCountingThousand: chinese,
    taiwaneseCountingThousand: chinese,
    japaneseCounting: (number: number) => chinese(number)?.replace(/零|一(?=[十百千])/g, ''),
    chineseLegalSimplified: (number: number) => Nzh.cn.encodeB(number),
    ideographLegalTraditional: (number: number) => Nzh.hk.encodeB(number),
    ideographDigital: chineseDigits,
    taiwaneseDigital: chineseDigits,
    japaneseDigitalTenThousand: chineseDigits,
    ideographTraditional: listed('甲乙丙丁戊己庚辛壬癸'),
    ideographZodiac: listed('子丑寅卯辰巳午未申酉戌亥'),
    ideographEnclosedCircle: enclosed('㈠', 10),
    decimalEnclosedCircle: enclosed('①', 20),
    decimalEnclosedCircleChinese: enclosed('①', 10),
    decimalEnclosedParen: enclosed('⑴', 20),
    decimalEnclosedFullstop: enclosed('⒈', 20),
    decimalFullWidth: fullWidth,
    decimalFullWidth2: fullWidth,
    aiueo: listed('ｱｲｳｴｵｶｷｸｹｺｻｼｽｾｿﾀﾁﾂﾃﾄﾅﾆﾇﾈﾉﾊﾋﾌﾍﾎﾏﾐﾑﾒﾓﾔﾕﾖﾗﾘﾙﾚﾛﾜｦﾝ'),
    aiueoFullWidth: listed(
      'アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン',
    ),
    irohaFullWidth: listed(
      'イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセスン',
    ),
    ganada: listed('가나다라마바사아자차카타파하'),
    chosung: listed('ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ'),
    thaiNumbers: digitwise('๐๑๒๓๔๕๖๗๘๙'),
    hindiNumbers: digitwise('०१२३४५६७८९'),
  }),
)

/** A list's number in one of Word's formats. Any other format keeps the value, in plain digits. */
export function numeralFor(format: string, number: number): string {
  if (format === 'none' || format === 'bullet') return ''
  return (number >= 1 && number <= MAX_SPELT_NUMBER && NUMERALS.get(format)?.(number)) || String(number)
}
