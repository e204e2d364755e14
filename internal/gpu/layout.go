package gpu

import (
	_ "embed"
	"fmt"
	"strings"
	"unsafe"
)

// groupSize is the invocations of a work group, which lie in a row.
const groupSize = 64

// The locations of a shader's uniforms.
const columnsLocation, cornerLocation, wordsLocation = 0, 1, 2

//go:embed prelude.glsl
var prelude string

// Span is some words of a buffer. One without a buffer reads as 0, and takes no writes.
type Span struct {
	Buffer       Buffer
	First, Words int
}

// Call is what a kernel is given for a dispatch.
type Call struct {
	Uniforms []int32
	Arrays   []Span
	// Arguments is the struct that those were read from, for a device that runs the kernel's Go.
	Arguments unsafe.Pointer
}

// Layout says which storage blocks a kernel's arrays are in. Each layout is a program of its own.
type Layout struct {
	Uniforms int
	// Buffers has the number of each array's buffer, or -1 for none.
	Buffers []int
	// Pieces has the blocks that each buffer is spread over, as one reaches no more than 128 MB on some drivers.
	Pieces     []int
	PieceWords int // in each block of a buffer but its last
}

// Source returns the whole of a shader but for its version line. The words of its uniforms are followed by the first word
// of each array.
func (l *Layout) Source(k *Kernel) string {
	var text strings.Builder
	fmt.Fprintf(&text, `layout(local_size_x = %d) in;
layout(location = %d) uniform int dispatchColumns;
layout(location = %d) uniform ivec2 bandCorner;
layout(location = %d) uniform ivec4 words[%d];
#define word(n) words[(n) / 4][(n) %% 4]
`, groupSize, columnsLocation, cornerLocation, wordsLocation, (l.Uniforms+len(l.Buffers)+3)/4)
	var firstBlocks []int
	block := 0
	for buffer, pieces := range l.Pieces {
		firstBlocks = append(firstBlocks, block)
		qualifier := "readonly "
		for array, written := range k.Writes {
			if written && l.Buffers[array] == buffer {
				qualifier = ""
			}
		}
		for end := block + pieces; block < end; block++ {
			fmt.Fprintf(&text, "layout(std430, binding = %d) %sbuffer Block%[1]d { uint block%[1]d[]; };\n", block, qualifier)
		}
	}
	for array, buffer := range l.Buffers {
		fmt.Fprintf(&text, "const bool has%d = %t;\n", array, buffer >= 0)
		for _, a := range accessors {
			if !strings.Contains(k.Source, fmt.Sprint(a.name, array, "(")) {
				continue
			}
			body := "return 0;"
			if buffer >= 0 {
				body = fmt.Sprintf("at += word(%d); %s", l.Uniforms+array,
					l.reach(a.statement, firstBlocks[buffer], l.Pieces[buffer]))
			}
			fmt.Fprintf(&text, "int %s%d(%s) { %s }\n", a.name, array, a.parameters, body)
		}
	}
	return text.String() + prelude + k.Source + `
void main() {
  ivec2 at = bandCorner + ivec2(gl_GlobalInvocationID.xy);
  if (at.x < dispatchColumns) invocation(at.x, at.y);
}
`
}

// accessors are what a kernel can do with a word of an array. The atomic ones return its old value.
var accessors = []struct{ name, parameters, statement string }{
	{"read", "int at", "return int(%s);"},
	{"write", "int at, int value", "%s = uint(value); return 0;"},
	{"add", "int at, int value", "return int(atomicAdd(%s, uint(value)));"},
	{"max", "int at, int value", "return int(atomicMax(%s, uint(value)));"},
	{"xor", "int at, int value", "return int(atomicXor(%s, uint(value)));"},
}

// reach applies a statement to the word `at` of a buffer that is in that many blocks.
func (l *Layout) reach(statement string, block, pieces int) string {
	here := fmt.Sprintf(statement, fmt.Sprintf("block%d[at]", block))
	if pieces == 1 {
		return here
	}
	return fmt.Sprintf("if (at < %d) { %s } at -= %[1]d; %[3]s", l.PieceWords, here, l.reach(statement, block+1, pieces-1))
}
