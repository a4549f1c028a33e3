"""The errors that the standard names for a lack of memory."""

import pytest

from tests.support.nodes import node_output


@pytest.mark.memory
def test_tensors_without_memory_are_an_unknown_error():
    script = """
        import { execFileSync } from 'node:child_process';
        import { readFileSync } from 'node:fs';
        import { ml } from 'webnn-openvino';

        const context = await ml.createContext();
        const descriptor = { dataType: 'float32', shape: [2 ** 28], readable: true };
        const tensor = await context.createTensor(descriptor);
        const zeros = new Float32Array(2 ** 28);
        const used = 1024 * /VmSize:\\s*(\\d+)/.exec(readFileSync('/proc/self/status'))[1];
        execFileSync('prlimit', [`--pid=${process.pid}`, `--as=${used + 2 ** 29}`]);
        for (const call of [
          () => context.createTensor(descriptor),
          () => context.createConstantTensor(descriptor, zeros),
          () => context.readTensor(tensor),
          async () => context.readTensorSync(tensor),
        ]) {
          await call().catch((error) => console.log(error.name, error.message));
        }
    """
    methods = ["createTensor", "createConstantTensor", "readTensor", "readTensor"]
    assert node_output("--input-type=module", "-e", script).splitlines() == [
        f"UnknownError {method}: out of memory: cannot allocate {2**30} bytes" for method in methods
    ]
