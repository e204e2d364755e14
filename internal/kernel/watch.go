package kernel

// Watcher is shown each row before a kernel runs it, in a program that was built with the tag kernelwatch. The tag keeps
// that out of other programs, where it would move the kernels' structs to the heap.
var Watcher func(name string, args any, from, to, y int)

// Watch is for the generated code.
func Watch(name string, args any, from, to, y int) {
	if Watcher != nil {
		Watcher(name, args, from, to, y)
	}
}
