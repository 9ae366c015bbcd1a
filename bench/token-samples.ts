import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../scripts/pack.ts'
import { logLines } from '../test/support/material.ts'
import { seededRandom } from '../test/support/random.ts'

const read = (path) => readFileSync(join(ROOT, path), 'utf8')
const sources = readdirSync(join(ROOT, 'src'), { recursive: true }).filter((path) => /\.tsx?$/.test(path))
const random = seededRandom(5)
const csvRow = (row) =>
  `${row},${(random.next() * 1000).toFixed(3)},${random.below(100_000)},-${random.next().toFixed(6)}`

/** The estimate may be at most 1.35 times too high on these, and on none may it be much too low. */
export const TIGHT = ['English', 'code', 'Chinese']

/** The prose was written for this benchmark by a language model. */
export const SAMPLES = {
  English:
    'The ferry company published its yearly report on Monday. Passenger numbers rose for the third year in a row, although fog kept the boats in harbour more often than usual. The directors say that the oldest vessel will be replaced next spring, and that fares will not change until the new landing stage is finished. Islanders welcomed the announcement, but several shopkeepers complained that the evening timetable still makes it impossible to return from the city after a concert. The council has promised an independent investigation into the maintenance contract, which was awarded without competition.',
  code: sources.map((path) => read(join('src', path))).join('\n'),
  JSON: read('package-lock.json'),
  'numeric CSV': Array.from({ length: 2000 }, (_, row) => csvRow(row)).join('\n'),
  'logs with hashes': logLines(100_000).join('\n'),
  Chinese:
    '渡轮公司星期一发布了年度报告。尽管大雾使船只停航的次数比往年多，乘客人数仍然连续第三年上升。董事会表示，最老的一艘船将在明年春天更换，新码头建成之前票价不会调整。岛上居民对这一消息表示欢迎，但几位店主抱怨说，按照现在的夜间时刻表，听完音乐会以后仍然无法从城里赶回来。市议会已经承诺对维修合同进行独立调查，因为这份合同没有经过公开招标。',
  Russian:
    'В понедельник паромная компания опубликовала годовой отчёт. Число пассажиров растёт третий год подряд, хотя из-за тумана суда оставались в гавани чаще обычного. Руководство сообщает, что самое старое судно заменят следующей весной, а цены на билеты не изменятся до окончания строительства нового причала. Жители острова приветствовали это решение, но несколько владельцев магазинов пожаловались на вечернее расписание.',
  Arabic:
    'نشرت شركة العبارات تقريرها السنوي يوم الاثنين. وقد ارتفع عدد الركاب للعام الثالث على التوالي، رغم أن الضباب أبقى السفن في الميناء أكثر من المعتاد. ويقول المديرون إن أقدم سفينة ستستبدل في الربيع المقبل، وإن أسعار التذاكر لن تتغير حتى يكتمل بناء الرصيف الجديد. ورحب سكان الجزيرة بهذا الإعلان، لكن عددا من أصحاب المتاجر اشتكوا من مواعيد الرحلات المسائية.',
  Hindi:
    'नौका कंपनी ने सोमवार को अपनी वार्षिक रिपोर्ट प्रकाशित की। यात्रियों की संख्या लगातार तीसरे साल बढ़ी, हालांकि कोहरे के कारण नावें सामान्य से अधिक बार बंदरगाह में खड़ी रहीं। निदेशकों का कहना है कि सबसे पुरानी नाव अगले वसंत में बदल दी जाएगी और नया घाट बनने तक किराया नहीं बदलेगा। द्वीप के लोगों ने इस घोषणा का स्वागत किया, लेकिन कई दुकानदारों ने शाम की समय सारणी की शिकायत की।',
  Thai: 'บริษัทเรือข้ามฟากเผยแพร่รายงานประจำปีเมื่อวันจันทร์ จำนวนผู้โดยสารเพิ่มขึ้นเป็นปีที่สามติดต่อกัน แม้ว่าหมอกจะทำให้เรือต้องจอดอยู่ในท่าบ่อยกว่าปกติ ผู้บริหารกล่าวว่าเรือลำที่เก่าที่สุดจะถูกเปลี่ยนในต้นปีหน้า และค่าโดยสารจะไม่เปลี่ยนแปลงจนกว่าท่าเรือแห่งใหม่จะสร้างเสร็จ ชาวเกาะยินดีกับประกาศนี้ แต่เจ้าของร้านหลายคนบ่นเรื่องตารางเดินเรือตอนเย็น',
}
