//go:build (linux || windows) && cgo

package gpu

import (
	"fmt"
	"regexp"
	"strings"
)

// split spreads a buffer over several storage blocks, as one reaches no more than 128 MB on some drivers.
//
// A kernel need not know. Each use of the array becomes a choice between the pieces. `heights[cell] += rise` becomes
//
//	((at_0 = int(cell)) < LENGTH ? heights_0[at_0] += rise : heights_1[at_0 - LENGTH] += rise)
//
// That covers reads, assignments and atomic functions. A write through a macro or an `inout` argument won't compile.
type split struct {
	bindings []int // of the pieces; the first is the buffer's own
	length   int64 // elements in each but the last
}

var (
	comment = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)`)
	// elementUse finds the start of an element, with the atomic function that it is given to.
	elementUse = regexp.MustCompile(`(\batomic\w+\s*\(\s*)?\b(\w+)\s*\[`)
	// assignment is what follows an element that is written to.
	assignment = regexp.MustCompile(`^(\s*\.\w+|\[[^\]]*\])*\s*(([-+*/%&|^]|<<|>>)?=[^=]|\+\+|--)`)
)

type splitter struct {
	arrays map[string]split
	uses   int
}

func splitSource(source string, splits []split) (string, error) {
	if len(splits) == 0 {
		return source, nil
	}
	r := splitter{arrays: map[string]split{}}
	source = comment.ReplaceAllString(source, "")
	for _, s := range splits {
		const pattern = `layout\(std430, binding = %d\)([\w ]*) buffer (\w+) \{ (\w+) (\w+)\[\]; \};`
		declaration := regexp.MustCompile(fmt.Sprintf(pattern, s.bindings[0]))
		matches := declaration.FindAllStringSubmatch(source, -1) // the branches of an #if may each have their own
		if matches == nil {
			return "", fmt.Errorf("the block at binding %d is not one plain array", s.bindings[0])
		}
		for _, match := range matches {
			// The choice takes the value of an assignment, which a driver may count as a read.
			qualifiers := strings.Replace(match[1], "writeonly", "", 1)
			block, element, array := match[2], match[3], match[4]
			var pieces strings.Builder
			for i, binding := range s.bindings {
				fmt.Fprintf(&pieces, "layout(std430, binding = %d)%s buffer %s_%d { %s %s_%d[]; }; ",
					binding, qualifiers, block, i, element, array, i)
			}
			source = strings.ReplaceAll(source, match[0], pieces.String())
			r.arrays[array] = s
		}
	}
	source = r.rewrite(source)
	var indices strings.Builder
	for i := range r.uses {
		fmt.Fprintf(&indices, "int at_%d; ", i)
	}
	return indices.String() + "\n" + source, nil
}

func (r *splitter) rewrite(text string) string {
	var out strings.Builder
	for at := elementUse.FindStringSubmatchIndex(text); at != nil; at = elementUse.FindStringSubmatchIndex(text) {
		head, array, rest := text[at[0]:at[4]], text[at[4]:at[5]], text[at[1]:]
		s, isSplit := r.arrays[array]
		if !isSplit {
			out.WriteString(text[:at[1]])
			text = rest
			continue
		}
		index := expression(rest, "")
		rest = strings.TrimPrefix(rest[len(index):], "]")
		var tail string
		if head != "" {
			tail = expression(rest, "") + ")"
		} else if assignment.MatchString(rest) {
			tail = expression(rest, ",;")
		}
		out.WriteString(text[:at[0]])
		text = strings.TrimPrefix(rest, tail)
		out.WriteString(r.choice(s, head+array, r.rewrite(index), r.rewrite(tail)))
	}
	return out.String() + text
}

// choice is head[index]tail for a split array. It evaluates the index once, and the tail only for the chosen piece.
func (r *splitter) choice(s split, head, index, tail string) string {
	variable := fmt.Sprint("at_", r.uses)
	r.uses++
	var out strings.Builder
	tested := fmt.Sprintf("(%s = int(%s))", variable, index)
	for i := range int64(len(s.bindings)) {
		element := fmt.Sprintf("(%s_%d[%s - %d]%s)", head, i, variable, i*s.length, tail)
		if i+1 < int64(len(s.bindings)) {
			element = fmt.Sprintf("%s < %d ? %s : ", tested, (i+1)*s.length, element)
		}
		out.WriteString(element)
		tested = variable
	}
	return "(" + out.String() + ")"
}

// expression returns text up to the first unmatched closing bracket, or to one of ends outside any brackets.
func expression(text, ends string) string {
	depth := 0
	for i, c := range text {
		switch {
		case c == '(' || c == '[':
			depth++
		case depth == 0 && strings.ContainsRune(")]"+ends, c):
			return text[:i]
		case c == ')' || c == ']':
			depth--
		}
	}
	return text
}
