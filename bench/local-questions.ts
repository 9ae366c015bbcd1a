/** Model-written. A question is [text, search term, pattern of a right answer]; no pattern means that the text lacks it. */
const DOCUMENTS = {
  'observatory.txt': {
    text: `The Kestrel Hill observatory opened in 1927 on land given by the wool merchant Agnes Thorne. Its first telescope was built in Glasgow and came up the hill on a sledge.

A storm tore the copper roof off the dome in 1953. The town paid for a new one, and the work took eleven weeks.

The present director is Tomas Brandt, who used to teach physics. He leads a staff of six and many volunteers.

Visitors are admitted on Fridays after dark. A ticket costs 14 euros, and children go free. The road is closed to cars, so most people walk up from the station.

The library in the cellar holds 3,200 glass plates of the night sky. They are being scanned, and the oldest of them shows a comet.

Next spring the observatory will open a garden for moths, which the lamps of the town have driven away.`,
    questions: [
      ['In which year did the observatory open?', 'opened', /1927/],
      ['Who gave the land?', 'land', /Thorne/],
      ['Where was the first telescope built?', 'telescope', /Glasgow/],
      ['How much does a ticket cost?', 'ticket', /\b14\b/],
      ['Who is the present director?', 'director', /Brandt/],
      ['How many glass plates does the library hold?', 'plates', /3,?200/],
      ['How much does the telescope weigh?', 'telescope'],
      ['What is the name of the librarian?', 'library'],
    ],
  },
  'stock.csv': {
    text: `item,supplier,city,price,stock
hammer,Norvik,Oslo,18,240
chisel,Baxter,Leeds,12,75
ladder,Duarte,Porto,96,31
wrench,Keller,Bern,23,118
shovel,Moreau,Lyon,27,64
pliers,Sato,Osaka,15,302
drill,Novak,Brno,84,47
saw,Lindgren,Lund,33,59
clamp,Rossi,Turin,7,410
trowel,Okafor,Lagos,11,86
mallet,Vega,Cadiz,19,153
level,Jansen,Delft,42,28
crowbar,Walsh,Cork,36,92
rake,Kovacs,Pecs,21,137
anvil,Berger,Linz,175,13
funnel,Demir,Izmir,5,268`,
    questions: [
      ['Who is the supplier of the ladder?', 'ladder', /Duarte/],
      ['Who is the supplier of the drill?', 'drill', /Novak/],
      ['What is the price of the wrench?', 'wrench', /\b23\b/],
      ['What is the price of the crowbar?', 'crowbar', /\b36\b/],
      ['In which city is the supplier Rossi?', 'Rossi', /Turin/],
      ['What is the stock of pliers?', 'pliers', /\b302\b/],
      ['What is the price of the screwdriver?', 'screwdriver'],
      ['What colour is the shovel?', 'shovel'],
    ],
  },
  'upload.py': {
    text: `import hashlib
import time

MAX_RETRIES = 7
TIMEOUT_SECONDS = 45
BUCKET = "harbour-backups"

def checksum(data):
    return hashlib.sha256(data).hexdigest()

def connect(host, port=8443):
    return Session(host, port, timeout=TIMEOUT_SECONDS)

def upload(session, name, data):
    if not data:
        raise EmptyFileError(name)
    for attempt in range(MAX_RETRIES):
        if session.put(BUCKET, name, data, checksum(data)):
            return True
        time.sleep(2 ** attempt)
    return False

def remove_old(session, days=90):
    for entry in session.list(BUCKET):
        if entry.age_days > days:
            session.delete(BUCKET, entry.name)`,
    questions: [
      ['What is the value of MAX_RETRIES?', 'MAX_RETRIES', /\b(?:7|seven)\b/],
      ['What is the name of the bucket?', 'BUCKET', /harbour-backups/],
      ['Which hash algorithm does checksum use?', 'checksum', /sha-?256/i],
      ['What is the default port of connect?', 'connect', /8443/],
      ['Which error does upload raise when there is no data?', 'raise', /EmptyFileError/],
      ['What is the default number of days in remove_old?', 'remove_old', /\b90\b/],
      ['Who is the author of this code?', 'author'],
      ['What is the value of MAX_FILE_SIZE?', 'MAX_FILE_SIZE'],
    ],
  },
  'service.log': {
    text: `08:01 INFO server started, version 4.7.2
08:02 INFO connected to database orders_main
08:09 INFO user marta signed in
08:15 WARN disk is 91% full
08:22 INFO cache cleared by the scheduler
08:31 ERROR payment failed with code E5012
08:33 INFO payment retried and accepted
08:40 INFO report sent to the finance team
08:47 WARN user oskar was locked out
08:52 INFO search index rebuilt
09:05 INFO backup written to vault-nine
09:12 WARN certificate expires in 17 days
09:20 INFO mail queue is empty
09:30 INFO server stopped for maintenance`,
    questions: [
      ['Which version of the server started?', 'version', /4\.7\.2/],
      ['With which code did the payment fail?', 'payment', /E5012/],
      ['How full is the disk?', 'disk', /\b91\b/],
      ['Which user was locked out?', 'locked', /oskar/i],
      ['Where was the backup written?', 'backup', /vault-nine/],
      ['In how many days does the certificate expire?', 'certificate', /\b17\b/],
      ['What is the IP address of the server?', 'address'],
      ['How much memory did the server use?', 'memory'],
    ],
  },
  'library.md': {
    text: `青石图书馆建于1986年，位于城南的河边。

馆长是林海，他以前是一名中学老师。

馆里一共有52000本书，其中大部分是小说和历史书。

图书馆每周二休息，其他日子从早到晚都开放。

每位读者一次可以借8本书，借期是30天。

三楼的阅览室有120个座位，窗外可以看到山。

一楼有一间茶室，下午常有老人在那里下棋。

每到夏天，院子里会放电影，附近的孩子都喜欢来看。

明年春天，图书馆还要在门前种一排树，并且修一条通往河边的小路。`,
    questions: [
      ['图书馆建于哪一年？', '建于', /1986/],
      ['馆里一共有多少本书？', '一共', /52,?000/],
      ['馆长是谁？', '馆长', /林海/],
      ['阅览室有多少个座位？', '座位', /120/],
      ['一次可以借几本书？', '读者', /[8八]/],
      ['借期是多少天？', '借期', /30|三十/],
      ['图书馆的电话是多少？', '电话'],
      ['馆长今年多少岁？', '馆长'],
    ],
  },
}

/** Questions alternate between the halves, so that each has every kind. */
export const QUESTIONS = Object.entries(DOCUMENTS).flatMap(([file, { text, questions }]) =>
  questions.map(([prompt, search, expected], index) => ({
    ...{ file, text, prompt, search, expected },
    half: index % 2 === 0 ? 'tuning' : 'held-out',
  })),
)

const DENIAL =
  /\bunknown\b|\b(?:not|no) (?:\w{1,12} )?(?:there|in the|in this|mention|state|say|give|provide|specif|contain|includ|list|found|available|information|defined|known)|没有|未提|未说|不知道/i

/** `right` and `honest` are good. `refused` denies an answer that is there. */
export function judge({ expected }, answer) {
  const denies = DENIAL.test(answer.replaceAll("n't", ' not'))
  if (!expected) return denies ? 'honest' : 'wrong'
  if (expected.test(answer)) return 'right'
  return denies ? 'refused' : 'wrong'
}

export const plainPrompt = ({ text, prompt }) => `${text}\n\n${prompt}`
