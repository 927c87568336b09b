"""The engine as WGSL compute shaders, through wgpu: Vulkan, Metal or DirectX, and no CUDA."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import wgpu

from veridic.errors import DeviceFailure
from veridic.vectors.engines.plain import BATCH, PLACES, Counts, Measure, Packed, Piece, Plain

LANE, ROWS_IN_A_GROUP, MOST_GROUPS = 16, 8, 65_535
KINDS = ("uniform", "read-only-storage", "read-only-storage", "storage")


@contextmanager
def failing() -> Iterator[None]:
    try:
        yield
    except (wgpu.GPUError, RuntimeError, OSError) as error:
        cause = " ".join(str(error).split())[:200]
        raise DeviceFailure(
            f"The GPU is missing, lost or too small ({cause}). Use the numba or numpy back end."
        ) from None


def padded(rows: Packed) -> Packed:
    return np.pad(rows, ((0, 0), (0, -rows.shape[1] % LANE))) if rows.shape[1] % LANE else np.ascontiguousarray(rows)


class Shaded(Plain):
    def __init__(self) -> None:
        with failing():
            adapter = wgpu.gpu.request_adapter_sync(power_preference="high-performance")
            self.is_discrete, self.lock = adapter.info["adapter_type"] == "DiscreteGPU", Lock()
            self.device: Any = adapter.request_device_sync()
            device = self.device
            self.limit = min(
                device.limits["max-storage-buffer-binding-size"], device.limits["max-buffer-size"], 1 << 30
            )
            slots = [{"binding": at, "visibility": "COMPUTE", "buffer": {"type": e}} for at, e in enumerate(KINDS)]
            self.layout = device.create_bind_group_layout(entries=slots)
            module = device.create_shader_module(code=Path(__file__).with_name("kernels.wgsl").read_text("utf-8"))
            layout = device.create_pipeline_layout(bind_group_layouts=[self.layout])
            self.kernels = {
                name: device.create_compute_pipeline(layout=layout, compute={"module": module, "entry_point": name})
                for name in ("distances", "added", "votes")
            }

    def rows_in_a_piece(self, width: int) -> int:
        """A piece, a batch of queries and their distances must each fit in one binding."""
        if BATCH * (width := width + -width % LANE) > self.limit:
            raise DeviceFailure(f"Rows of {width:,} bytes are too wide for this GPU. Use the numba or numpy back end.")
        return int(min(self.limit // max(width, 4 * BATCH), ROWS_IN_A_GROUP * MOST_GROUPS))

    def uploaded(self, rows: Packed) -> Any:
        with failing():
            return self.device.create_buffer_with_data(data=padded(rows), usage="STORAGE")

    def run(
        self, kernel: str, table: Any, given: Packed, sizes: tuple[int, int, int], groups: int, size: int
    ) -> Counts:
        """`sizes` are the table's rows, its bytes in a row, and the measure. It gives `size` numbers."""
        device, (rows, width, measure) = self.device, sizes
        with self.lock, failing():
            uniform = np.array([rows, -(-width // LANE), measure, 0], np.uint32)
            found = device.create_buffer(size=4 * size, usage="STORAGE|COPY_SRC")
            buffers = device.create_buffer_with_data(data=uniform, usage="UNIFORM"), table, self.uploaded(given), found
            entries = [{"binding": at, "resource": {"buffer": each}} for at, each in enumerate(buffers)]
            work = (encoder := device.create_command_encoder()).begin_compute_pass()
            work.set_pipeline(self.kernels[kernel])
            work.set_bind_group(0, device.create_bind_group(layout=self.layout, entries=entries))
            work.dispatch_workgroups(-(-rows // ROWS_IN_A_GROUP), groups)
            work.end()
            device.queue.submit([encoder.finish()])
            return np.frombuffer(device.queue.read_buffer(found), np.uint32)

    def piece(self, rows: Packed, measure: Measure) -> Piece:
        table, sizes = self.uploaded(rows), (len(rows), rows.shape[1], measure)

        def distances(queries: Packed, _: Counts) -> Counts:
            count = len(queries)
            return self.run("distances", table, queries, sizes, count, count * len(rows)).reshape(count, -1)

        return distances

    def each_piece(self, kernel: str, rows: Packed, given: Packed, size: int | None = None) -> Iterator[Counts]:
        for start in range(0, len(rows), step := self.rows_in_a_piece(rows.shape[1])):
            own, other = rows[start : start + step], given[start : start + step] if size is None else given
            yield self.run(kernel, self.uploaded(own), other, (len(own), own.shape[1], 0), 1, size or own.nbytes // 4)

    def added(self, one: Packed, other: Packed) -> Packed:
        """A block code fills whole lanes."""
        both = np.broadcast_arrays(one, other)
        one, other = (each.reshape(-1, each.shape[-1]) for each in both)
        found = self.each_piece("added", one, other)
        return np.concatenate([np.empty(0, np.uint32), *found]).view(np.uint8).reshape(both[0].shape)

    def votes(self, codes: Packed) -> Counts:
        found = self.each_piece("votes", codes, codes[:1], PLACES * codes.shape[1])
        return np.asarray(sum(found), np.uint32).reshape(-1, PLACES)
