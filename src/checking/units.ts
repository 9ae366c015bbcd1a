export interface Unit {
  /** Figures of different kinds never match. Each currency is a kind. */
  kind: string
  /** In the smallest usual unit of its kind. */
  size: number
  /** Tells apart currencies that share a sign, and per cent from percentage points. */
  variety?: string
}

/** By kind: the signs and words that several currencies may share, then in capitals the code of each. */
const CURRENCIES: Record<string, string> = {
  dollar: '$ dollar dollars dólares peso pesos USD CAD AUD NZD HKD SGD TWD MXN',
  euro: '€ euro euros евро EUR',
  pound: '£ sterling pounds_sterling GBP',
  yuan: '¥ ￥ 元 CNY JPY',
  franc: 'franc francs franken CHF',
  rupee: '₹ rs rupee rupees INR',
  krona: 'kr krona kronor krone kroner SEK NOK DKK',
  won: '₩ 원 KRW',
  rouble: '₽ руб рублей roubles rubles RUB',
  zloty: 'zł zloty PLN',
  real: 'r$ reais BRL',
}
const NICKNAMES: Record<string, string> = {
  USD: 'us$ 美金',
  CAD: 'c$ ca$ 加元',
  AUD: 'a$ au$ 澳元',
  HKD: 'hk$ 港币',
  CNY: 'rmb yuan renminbi',
  JPY: 'yen 円',
}
const CURRENCY_NAMES = ['en', 'zh'].map((language) => new Intl.DisplayNames(language, { type: 'currency' }))
const PER_CENT = '% ％ percent per_cent pct prozent'
const POINTS = 'pp ppt percentage percentage_points %_points prozentpunkte 个百分点 百分点'
const MEASURES: Record<string, Record<string, number>> = {
  percent: { [PER_CENT]: 0.01, [POINTS]: 0.01, 'bps basis_points 个基点': 1e-4, '‰': 0.001 },
  bytes: {
    'byte bytes': 1,
    'kb kib KBps kBps': 1e3,
    'mb mib megabytes MBps': 1e6,
    'gb gib gigabytes GBps': 1e9,
    'tb tib terabytes': 1e12,
  },
  bits: { 'Kb kbit kbps': 1e3, 'Mb mbit mbps megabits': 1e6, 'Gb gbit gbps gigabits': 1e9, 'Tb tbit tbps': 1e12 },
  time: {
    'ms millisecond milliseconds 毫秒': 0.001,
    's sec secs second seconds 秒': 1,
    'min mins minute minutes 分钟': 60,
    'h hr hrs hour hours 小时 个小时': 3600,
    'day days 天': 86_400,
    'week weeks 周': 604_800,
  },
  months: { 'month months 个月': 1, 'year years 年': 12 },
  mass: {
    'µg μg mcg': 1e-6,
    'mg 毫克': 0.001,
    'g gram grams 克': 1,
    'kg kilograms 千克 公斤': 1000,
    'tonne tonnes 吨': 1e6,
    'oz ounces': 28.349523125,
    'lb lbs': 453.59237,
  },
  length: {
    'mm 毫米': 0.001,
    'cm 厘米': 0.01,
    'm metres meters 米': 1,
    'km kilometres kilometers 公里 千米': 1000,
    'ft feet': 0.3048,
    'mile miles': 1609.344,
  },
  volume: {
    'ml cm3 毫升': 0.001,
    'l litre litres liter liters 升': 1,
    'm3 cubic_metres cubic_meters 立方米': 1000,
    'km3 cubic_kilometres cubic_kilometers': 1e12,
  },
  area: {
    'mm2 平方毫米': 1e-6,
    'cm2 平方厘米': 1e-4,
    'ft2 sq_ft square_feet': 0.3048 ** 2,
    'm2 sq_m square_metres square_meters 平方米': 1,
    'hectare hectares 公顷': 1e4,
    'km2 sq_km square_km square_kilometres square_kilometers 平方公里 平方千米': 1e6,
    'mi2 sq_mi square_miles': 1609.344 ** 2,
  },
  power: { 'mW milliwatts 毫瓦': 0.001, 'w watts': 1, kw: 1e3, 'mw megawatts 兆瓦': 1e6, gw: 1e9 },
  energy: { mWh: 0.001, wh: 1, kwh: 1e3, mwh: 1e6, gwh: 1e9, twh: 1e12 },
  frequency: { mHz: 0.001, hz: 1, khz: 1e3, mhz: 1e6, ghz: 1e9 },
  celsius: { '°c ℃': 1 },
  fahrenheit: { '°f': 1 },
}

const namesIn = (names: string): string[] => names.split(' ').map((name) => name.replace('_', ' '))

function currencyUnits(kind: string, name: string): [string, Unit][] {
  if (!/^[A-Z]{3}$/.test(name)) return [[name, { kind, size: 1 }]]
  const official = CURRENCY_NAMES.flatMap((names) => [`${names.of(name)}`, `${names.of(name)}s`])
  return [...namesIn(`${name} ${NICKNAMES[name] ?? name}`), ...official].map((each) => [
    each.toLowerCase(),
    { kind, size: 1, variety: name },
  ])
}

const varietyOf = (names: string): string | undefined => ({ [PER_CENT]: 'per cent', [POINTS]: 'points' })[names]

/** By lower-case name, but for those that mean something else in another case. */
export const UNITS: ReadonlyMap<string, Unit> = new Map([
  ...Object.entries(CURRENCIES).flatMap(([kind, names]) => namesIn(names).flatMap((name) => currencyUnits(kind, name))),
  ...Object.entries(MEASURES).flatMap(([kind, sizes]) =>
    Object.entries(sizes).flatMap(([names, size]) =>
      namesIn(names).map((name) => [name, { kind, size, variety: varietyOf(names) }] as const),
    ),
  ),
])

export const SCALES: ReadonlyMap<string, number> = new Map(
  Object.entries({
    百: 100,
    'thousand thousands k 千 тыс': 1e3,
    '万 萬': 1e4,
    lakh: 1e5,
    'million millions millionen mn mio mln 百万 млн': 1e6,
    'crore 千万': 1e7,
    '亿 億': 1e8,
    'billion billions bn milliarden mrd 十亿 млрд': 1e9,
    'trillion trillions tn 万亿': 1e12,
  }).flatMap(([names, scale]) => namesIn(names).map((name) => [name, scale] as const)),
)
/** These are scales only after an amount of money, or as a capital that touches its number. */
export const SCALE_LETTERS: ReadonlyMap<string, number> = new Map(Object.entries({ m: 1e6, mm: 1e6, b: 1e9, t: 1e12 }))

/** "Mb" is not "MB", while "mb" and "Kg" are only careless. */
export const meaningOf = <Meaning>(table: ReadonlyMap<string, Meaning>, name: string): Meaning | undefined =>
  table.get(name) ?? table.get(name.toLowerCase())

export const isTemperature = (unit: Unit | undefined): boolean =>
  unit?.kind === 'celsius' || unit?.kind === 'fahrenheit'

export const isMoney = (unit: Unit | undefined): boolean => unit !== undefined && unit.kind in CURRENCIES

/** A figure with no unit may be in any. */
export const unitsClash = (a: Unit | undefined, b: Unit | undefined): boolean =>
  Boolean(a && b && (a.kind !== b.kind || (a.variety && b.variety && a.variety !== b.variety)))

export const isPercent = (unit: Unit | undefined): boolean => unit?.kind === 'percent'

export const sizesOf = ({ kind }: Unit): number[] => Object.values(MEASURES[kind] ?? { one: 1 })
