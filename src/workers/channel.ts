import { Deserializer, Serializer } from 'node:v8'

/** Node's IPC copies a message in one go, which stalls the event loop. So byte arrays travel apart, in slices. */
export type Frame = { blobBytes: number } | { slice: Uint8Array } | { body: Uint8Array }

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
  for (const blob of serializer.blobs) {
    await send({ blobBytes: blob.length })
    for (let at = 0; at < blob.length; at += SLICE_BYTES) await send({ slice: blob.subarray(at, at + SLICE_BYTES) })
  }
  await send({ body: serializer.releaseBuffer() })
}

/** Returns a listener for frames that calls `onMessage` with each whole message. */
export function receiveMessages<Message>(
  onMessage: (message: Message, blobs: Uint8Array[]) => void,
): (frame: Frame) => void {
  let blobs: Uint8Array[] = []
  let filledBytes = 0
  return (frame) => {
    if ('blobBytes' in frame) {
      blobs.push(new Uint8Array(frame.blobBytes))
      filledBytes = 0
    } else if ('slice' in frame) {
      blobs.at(-1)?.set(frame.slice, filledBytes)
      filledBytes += frame.slice.length
    } else {
      const deserializer = new BlobDeserializer(frame.body)
      deserializer.blobs = blobs
      blobs = []
      deserializer.readHeader()
      onMessage(deserializer.readValue() as Message, deserializer.blobs)
    }
  }
}
