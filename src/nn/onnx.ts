import protobuf from 'protobufjs';
import { type Graph, inOrder, integers, type Tensor } from './tensor.ts';

// The fields of ONNX's wire format that our graphs use, by their numbers in the standard.
const SCHEMA = `
  syntax = "proto2";
  message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated Opset opsets = 8; }
  message Opset { optional string domain = 1; optional int64 version = 2; }
  message Graph {
    repeated Node nodes = 1; optional string name = 2; repeated Constant constants = 5;
    repeated Value inputs = 11; repeated Value outputs = 12;
  }
  message Node {
    repeated string inputs = 1; repeated string outputs = 2; optional string op = 4;
    repeated Attribute attributes = 5; optional string domain = 7;
  }
  message Attribute {
    optional string name = 1; optional float float = 2; optional int64 int = 3; optional Graph graph = 6;
    repeated int64 ints = 8; optional int32 type = 20;
  }
  message Constant { repeated int64 shape = 1; optional int32 type = 2; optional string name = 8; optional bytes data = 9; }
  message Value { optional string name = 1; optional Type type = 2; }
  message Type { optional TensorType tensor = 1; }
  message TensorType { optional int32 type = 1; optional Shape shape = 2; }
  message Shape { repeated Axis axes = 1; }
  message Axis { optional int64 length = 1; }
`;
const Model = protobuf.parse(SCHEMA).root.lookupType('Model');

const RUNTIME_DOMAIN = 'com.microsoft';
const RUNTIME_OPS = new Set(['FusedMatMul', 'Gelu', 'MatMulIntegerToFloat']);
const OPSETS = [
  { domain: '', version: 17 },
  { domain: RUNTIME_DOMAIN, version: 1 },
];
/** ONNX's numbers for the types of elements. */
export const ELEMENTS = { Float32Array: 1, Uint8Array: 2, Int8Array: 3, BigInt64Array: 7 };
const ATTRIBUTE = { float: 1, int: 2, graph: 5, ints: 7 };

export interface EncodedModel {
  readonly bytes: Uint8Array;
  readonly inputNames: readonly string[];
  readonly outputNames: readonly string[];
}

/** A split into more than `mostParts` is written as slices. */
export function encodeModel(graph: Graph, mostParts: number): EncodedModel {
  const names = new Map<Tensor, string>();
  const nameOf = (tensor: Tensor): string => {
    if (tensor.part !== undefined) return `${nameOf(tensor.inputs[0])}.${tensor.part}`;
    if (!names.has(tensor)) names.set(tensor, `t${names.size}`);
    return names.get(tensor) as string;
  };
  const bytes = Model.encode({ irVersion: 8, opsets: OPSETS, graph: graphMessage(graph, nameOf, mostParts) }).finish();
  return { bytes, inputNames: graph.inputs.map(nameOf), outputNames: graph.outputs.map(nameOf) };
}

function graphMessage({ inputs, outputs }: Graph, nameOf: (tensor: Tensor) => string, mostParts: number): object {
  const nodes: object[] = [];
  const constants: object[] = [];
  const addConstant = (tensor: Tensor): void => {
    const { shape, data = new Float32Array(0) } = tensor;
    constants.push({
      name: nameOf(tensor),
      shape,
      type: ELEMENTS[data[Symbol.toStringTag]],
      data: new Uint8Array(data.buffer, data.byteOffset, data.byteLength),
    });
  };
  for (const tensor of inOrder(outputs)) {
    const { op, data, parts, body, attributes = {} } = tensor;
    const name = nameOf(tensor);
    if (data) {
      addConstant(tensor);
    } else if (op === 'Split' && parts && parts.length > mostParts) {
      const axis = attributes.axis as number;
      let end = 0;
      for (const [part, piece] of parts.entries()) {
        const bounds = [end, end + piece[axis], axis].map((bound) => integers([bound]));
        end += piece[axis];
        bounds.forEach(addConstant);
        nodes.push({ op: 'Slice', inputs: [tensor.inputs[0], ...bounds].map(nameOf), outputs: [`${name}.${part}`] });
      }
    } else if (op !== 'Input' && op !== 'Part') {
      const settings = Object.entries(attributes).map(([key, setting]) => {
        const kind = typeof setting !== 'number' ? 'ints' : Number.isInteger(setting) ? 'int' : 'float';
        return { name: key, type: ATTRIBUTE[kind], [kind]: setting };
      });
      nodes.push({
        op,
        domain: RUNTIME_OPS.has(op) ? RUNTIME_DOMAIN : '',
        inputs: tensor.inputs.map(nameOf),
        outputs: parts?.map((_, part) => `${name}.${part}`) ?? [name],
        attributes: body
          ? [...settings, { name: 'body', type: ATTRIBUTE.graph, graph: graphMessage(body, nameOf, mostParts) }]
          : settings,
      });
    }
  }
  const value = (tensor: Tensor): object => ({
    name: nameOf(tensor),
    type: {
      tensor: {
        type: ELEMENTS.Float32Array,
        shape: { axes: tensor.shape.map((length) => (length < 0 ? {} : { length })) },
      },
    },
  });
  return { name: 'nopeek', nodes, constants, inputs: inputs.map(value), outputs: outputs.map(value) };
}
