package mesh

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
)

// The numbers that glTF takes from OpenGL.
const (
	glUnsignedInt  = 5125
	glFloat        = 5126
	glClampToEdge  = 33071
	glVertexBuffer = 34962
	glIndexBuffer  = 34963
)

// vertexBytes is a position, a normal and a UV.
const vertexBytes = 4 * (3 + 3 + 2)

type object = map[string]any

// WriteGLB writes binary glTF 2.0, with a matt material.
func (m *Mesh) WriteGLB(w io.Writer) error {
	geometry := vertexBytes*len(m.points) + 4*len(m.corners)
	scene, err := json.Marshal(m.sceneJSON(geometry))
	if err != nil {
		return err
	}
	for len(scene)%4 != 0 {
		scene = append(scene, ' ')
	}
	padding := make([]byte, -len(m.Texture)&3)
	data := geometry + len(m.Texture) + len(padding)
	size := 12 + 8 + len(scene) + 8 + data
	if size > math.MaxUint32 {
		return fmt.Errorf("%d triangles pass the 4 GB that GLB can hold; allow fewer, or use tiles", m.Triangles())
	}

	// The writer keeps its first error for Flush.
	out := bufio.NewWriterSize(w, 1<<16)
	put := func(data []byte) { _, _ = out.Write(data) }
	word := func(value uint32) { put(binary.LittleEndian.AppendUint32(out.AvailableBuffer(), value)) }
	put([]byte("glTF"))
	word(2)
	word(uint32(size))
	word(uint32(len(scene)))
	put([]byte("JSON"))
	put(scene)
	word(uint32(data))
	put([]byte("BIN\x00"))
	for _, p := range m.points {
		position, normal, uv := m.position(p), m.normal(p), m.uv(p)
		for _, values := range [...][]float32{position[:], normal[:], uv[:]} {
			for _, value := range values {
				word(math.Float32bits(value))
			}
		}
	}
	for _, corner := range m.corners {
		word(uint32(corner))
	}
	put(m.Texture)
	put(padding)
	return out.Flush()
}

// bounds are float64, so that JSON has the very values of the vertices, however it is read.
func (m *Mesh) bounds() (low, high [3]float64) {
	for n, p := range m.points {
		for i, value := range m.position(p) {
			if n == 0 || float64(value) < low[i] {
				low[i] = float64(value)
			}
			if n == 0 || float64(value) > high[i] {
				high[i] = float64(value)
			}
		}
	}
	return low, high
}

// sceneJSON returns the JSON for a buffer of that many bytes of vertices and indices, followed by the texture.
func (m *Mesh) sceneJSON(geometry int) object {
	count := len(m.points)
	low, high := m.bounds()
	surface := object{"metallicFactor": 0, "roughnessFactor": 1}
	views := []object{
		{"buffer": 0, "byteLength": vertexBytes * count, "byteStride": vertexBytes, "target": glVertexBuffer},
		{"buffer": 0, "byteOffset": vertexBytes * count, "byteLength": 4 * len(m.corners), "target": glIndexBuffer},
	}
	scene := object{
		"asset":  object{"version": "2.0", "generator": "Gully"},
		"scene":  0,
		"scenes": []object{{"nodes": []int{0}}},
		"nodes":  []object{{"name": "Terrain", "mesh": 0}},
		"meshes": []object{{"name": "Terrain", "primitives": []object{
			{"attributes": object{"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3, "material": 0},
		}}},
		"materials": []object{{"name": "Ground", "pbrMetallicRoughness": surface}},
		"accessors": []object{
			{"bufferView": 0, "componentType": glFloat, "count": count, "type": "VEC3", "min": low, "max": high},
			{"bufferView": 0, "byteOffset": 12, "componentType": glFloat, "count": count, "type": "VEC3"},
			{"bufferView": 0, "byteOffset": 24, "componentType": glFloat, "count": count, "type": "VEC2"},
			{"bufferView": 1, "componentType": glUnsignedInt, "count": len(m.corners), "type": "SCALAR"},
		},
		"buffers": []object{{"byteLength": geometry + len(m.Texture)}},
	}
	if len(m.Texture) > 0 {
		surface["baseColorTexture"] = object{"index": 0}
		scene["textures"] = []object{{"source": 0, "sampler": 0}}
		scene["samplers"] = []object{{"wrapS": glClampToEdge, "wrapT": glClampToEdge}}
		scene["images"] = []object{{"name": "Colour", "bufferView": len(views), "mimeType": "image/png"}}
		views = append(views, object{"buffer": 0, "byteOffset": geometry, "byteLength": len(m.Texture)})
	}
	scene["bufferViews"] = views
	return scene
}
