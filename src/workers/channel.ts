import { Deserializer, Serializer } from 'node:v8'
import { sum } from '../common/text.ts'

/** Node's IPC copies a message in one go, which stalls the event loop. So byte arrays travel apart, in slices. */
export type Frame = { blobSizes: number[] } | { slice: Uint8Array } | { body: Uint8Array }

export interface FrameSender {
  send(frame: Frame, callback: (error: Error | null) => void): unknown
}

const SLICE_BYTES = 1024 * 1024

class BlobSerializer extends Serializer {
  readonly blobs: Uint8Array[] = []

  declare _setTreatArrayBufferViewsAsHostObjects: (flag: boolean) => void

  _writeHostObject(blob: Uint8Array): void {
    this.writeUint32(this.blobs.push(blob) - 1)
  }
}

class BlobDeserializer extends Deserializer {
  blobs: Uint8Array[] = []

  _readHostObject(): Uint8Array | undefined {
    return this.blobs[this.readUint32()]
  }
}

export async function sendMessage(sender: FrameSender, message: unknown): Promise<void> {
  const send = (frame: Frame): Promise<void> =>
    new Promise((resolve, reject) => sender.send(frame, (error) => (error ? reject(error) : setImmediate(resolve))))
  const serializer = new BlobSerializer()
  serializer._setTreatArrayBufferViewsAsHostObjects(true)
  serializer.writeHeader()
  serializer.writeValue(message)
  const { blobs } = serializer
  if (blobs.length > 0) await send({ blobSizes: blobs.map(({ length }) => length) })
  for (const slice of slicesOf(blobs)) await send({ slice })
  await send({ body: serializer.releaseBuffer() })
}

/** The blobs end to end, so that a folder's thousands of small ones do not take a frame each. */
function* slicesOf(blobs: Uint8Array[]): Generator<Uint8Array> {
  let pieces: Uint8Array[] = []
  let room = SLICE_BYTES
  const take = (): Uint8Array => {
    const slice = pieces.length === 1 ? (pieces[0] as Uint8Array) : Buffer.concat(pieces)
    pieces = []
    room = SLICE_BYTES
    return slice
  }
  for (const blob of blobs) {
    for (let at = 0; at < blob.length; ) {
      const piece = blob.subarray(at, at + room)
      pieces.push(piece)
      at += piece.length
      room -= piece.length
      if (room === 0) yield take()
    }
  }
  if (pieces.length > 0) yield take()
}

/** Returns a listener for frames that calls `onMessage` with each whole message. */
export function receiveMessages<Message>(
  onMessage: (message: Message, blobs: Uint8Array[]) => void,
): (frame: Frame) => void {
  let blobs: Uint8Array[] = []
  let current = 0
  let filledBytes = 0
  return (frame) => {
    if ('blobSizes' in frame) {
      blobs = frame.blobSizes.map((size) => new Uint8Array(size))
      current = 0
      filledBytes = 0
    } else if ('slice' in frame) {
      for (let at = 0; at < frame.slice.length; ) {
        const blob = blobs[current] as Uint8Array
        const piece = frame.slice.subarray(at, at + blob.length - filledBytes)
        blob.set(piece, filledBytes)
        at += piece.length
        filledBytes = (filledBytes + piece.length) % (blob.length || 1)
        if (filledBytes === 0) current++
      }
    } else {
      const deserializer = new BlobDeserializer(frame.body)
      deserializer.blobs = blobs
      blobs = []
      deserializer.readHeader()
      onMessage(deserializer.readValue() as Message, deserializer.blobs)
    }
  }
}

export const bytesIn = (value: unknown): number => sum(blobsIn(value).map(({ length }) => length))

export function blobsIn(value: unknown, found: Uint8Array[] = []): Uint8Array[] {
  if (value instanceof Uint8Array) found.push(value)
  else if (typeof value === 'object' && value !== null) for (const each of Object.values(value)) blobsIn(each, found)
  return found
}
