import { type AsnType, fromBER, ObjectIdentifier, OctetString } from 'asn1js'
import { DocumentFailure } from '../../documents/problems.ts'

const SIGNED_DATA = '1.2.840.113549.1.7.2'
/** Enveloped, encrypted and authenticated enveloped data. */
const ENCRYPTED_DATA = ['1.2.840.113549.1.7.3', '1.2.840.113549.1.7.6', '1.2.840.113549.1.9.16.1.23']

function childrenOf(node: AsnType | undefined): AsnType[] {
  return node?.idBlock.isConstructed ? (node.valueBlock as { value: AsnType[] }).value : []
}

/** A mailer that signs as it sends writes the content in pieces. */
const piecesOf = (node: AsnType): Uint8Array[] =>
  node instanceof OctetString && !node.idBlock.isConstructed
    ? [node.valueBlock.valueHexView]
    : childrenOf(node).flatMap(piecesOf)

/** The MIME inside an S/MIME envelope (RFC 5652). Undefined if it holds something else, such as certificates. */
export function openEnvelope(bytes: Buffer): Buffer | 'encrypted' | undefined {
  const { offset, result } = fromBER(bytes, { maxContentLength: bytes.length, maxNodes: bytes.length })
  if (offset < 0) throw new DocumentFailure({ code: 'damaged', format: 'mail', detail: 'its S/MIME part is broken' })
  const [type, content] = childrenOf(result)
  const id = type instanceof ObjectIdentifier ? type.getValue() : ''
  if (ENCRYPTED_DATA.includes(id)) return 'encrypted'
  if (id !== SIGNED_DATA) return undefined
  const [, , encapsulated] = childrenOf(childrenOf(content)[0])
  const [, signed] = childrenOf(encapsulated)
  return signed && Buffer.concat(piecesOf(signed))
}
