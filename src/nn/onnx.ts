import protobuf from 'protobufjs';
import { inOrder, type Tensor } from './tensor.ts';

// The fields of ONNX's wire format that our graphs use, by their numbers in the standard.
const SCHEMA = `
  syntax = "proto2";
  message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated Opset opsets = 8; }
  message Opset { optional string domain = 1; optional int64 version = 2; }
  message Graph {
    repeated Node nodes = 1; optional string name = 2; repeated Constant constants = 5;
    repeated Value inputs = 11; repeated Value outputs = 12;
  }
  message Node { repeated string inputs = 1; repeated string outputs = 2; optional string op = 4; repeated Attribute attributes = 5; }
  message Attribute { optional string name = 1; optional int64 int = 3; repeated int64 ints = 8; optional int32 type = 20; }
  message Constant { repeated int64 shape = 1; optional int32 type = 2; optional string name = 8; optional bytes data = 9; }
  message Value { optional string name = 1; optional Type type = 2; }
  message Type { optional TensorType tensor = 1; }
  message TensorType { optional int32 type = 1; optional Shape shape = 2; }
  message Shape { repeated Axis axes = 1; }
  message Axis { optional int64 length = 1; }
`;
const Model = protobuf.parse(SCHEMA).root.lookupType('Model');

const FLOAT32 = 1;
const INT64 = 7;
const ATTRIBUTE_INT = 2;
const ATTRIBUTE_INTS = 7;

export const inputName = (position: number): string => `in${position}`;
export const outputName = (position: number): string => `out${position}`;

/** The ONNX model that computes `outputs` from `inputs`. */
export function encodeModel(inputs: readonly Tensor[], outputs: readonly Tensor[]): Uint8Array {
  const results = outputs.map((tensor): Tensor => ({ op: 'Identity', shape: tensor.shape, inputs: [tensor] }));
  const order = inOrder(results);
  const names = new Map([
    ...order.map((tensor, position) => [tensor, `t${position}`] as const),
    ...inputs.map((tensor, position) => [tensor, inputName(position)] as const),
    ...results.map((tensor, position) => [tensor, outputName(position)] as const),
  ]);

  const value = (tensor: Tensor): object => ({
    name: names.get(tensor),
    type: { tensor: { type: FLOAT32, shape: { axes: tensor.shape.map((length) => ({ length })) } } },
  });
  const nodes: object[] = [];
  const constants: object[] = [];
  for (const tensor of order) {
    const { op, shape, data, attributes = {} } = tensor;
    if (data) {
      const type = data instanceof Float32Array ? FLOAT32 : INT64;
      constants.push({ name: names.get(tensor), shape, type, data: new Uint8Array(data.buffer) });
    } else if (op !== 'Input') {
      nodes.push({
        op,
        inputs: tensor.inputs.map((source) => names.get(source)),
        outputs: [names.get(tensor)],
        attributes: Object.entries(attributes).map(([name, setting]) =>
          typeof setting === 'number'
            ? { name, type: ATTRIBUTE_INT, int: setting }
            : { name, type: ATTRIBUTE_INTS, ints: setting },
        ),
      });
    }
  }
  const graph = { name: 'nopeek', nodes, constants, inputs: inputs.map(value), outputs: results.map(value) };
  return Model.encode({ irVersion: 8, opsets: [{ domain: '', version: 17 }], graph }).finish();
}
