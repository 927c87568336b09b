// Rows are padded to whole vec4s. Eight threads share a row, so that together they read 128 bytes in a run.
struct Sizes { rows: u32, width: u32, blocks: u32, spare: u32 }

@group(0) @binding(0) var<uniform> sizes: Sizes;
@group(0) @binding(1) var<storage, read> table: array<vec4<u32>>;
@group(0) @binding(2) var<storage, read> given: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read_write> found: array<atomic<u32>>;

var<workgroup> totals: array<array<vec4<u32>, 8>, 8>;

@compute @workgroup_size(8, 8)
fn distances(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_id) own: vec3<u32>) {
    let row = group.x * 8u + own.y;
    var total = vec4(0u);
    for (var at = own.x; at < sizes.width && row < sizes.rows; at += 8u) {
        let lanes = table[row * sizes.width + at] ^ given[group.y * sizes.width + at];
        // A place is under 128, so adding 127 sets a byte's top bit just where two places differ.
        total += countOneBits(select(lanes, (lanes + 0x7f7f7f7fu) & vec4(0x80808080u), sizes.blocks != 0u));
    }
    totals[own.y][own.x] = total;
    workgroupBarrier();
    if own.x == 0u && row < sizes.rows {
        for (var at = 1u; at < 8u; at++) {
            total += totals[own.y][at];
        }
        atomicStore(&found[group.y * sizes.rows + row], total.x + total.y + total.z + total.w);
    }
}

@compute @workgroup_size(8, 8)
fn added(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_id) own: vec3<u32>) {
    let row = group.x * 8u + own.y;
    for (var at = own.x; at < 4u * sizes.width && row < sizes.rows; at += 8u) {
        let lane = row * sizes.width + at / 4u;
        atomicStore(&found[4u * lane + at % 4u], (table[lane][at % 4u] + given[lane][at % 4u]) & 0x7f7f7f7fu);
    }
}

@compute @workgroup_size(8, 8)
fn votes(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_id) own: vec3<u32>) {
    let row = group.x * 8u + own.y;
    for (var block = own.x; block < 16u * sizes.width && row < sizes.rows; block += 8u) {
        let lane = table[row * sizes.width + block / 16u][block / 4u % 4u];
        atomicAdd(&found[block * 128u + ((lane >> (block % 4u * 8u)) & 0x7fu)], 1u);
    }
}
