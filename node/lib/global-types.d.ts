import type * as webnn from '../dist/types/index.js';

declare global {
  interface Navigator {
    readonly ml: webnn.ML;
  }
  var navigator: Navigator;

  var ML: typeof webnn.ML;
  var MLContext: typeof webnn.MLContext;
  var MLGraph: typeof webnn.MLGraph;
  var MLGraphBuilder: typeof webnn.MLGraphBuilder;
  var MLOperand: typeof webnn.MLOperand;
  var MLTensor: typeof webnn.MLTensor;
  type ML = webnn.ML;
  type MLContext = webnn.MLContext;
  type MLGraph = webnn.MLGraph;
  type MLGraphBuilder = webnn.MLGraphBuilder;
  type MLOperand = webnn.MLOperand;
  type MLTensor = webnn.MLTensor;
}
