package query

import (
	"fmt"
	"slices"
	"strings"
)

// role says which chunk of a store a dispatch binds.
type role uint8

const (
	scanned role = iota // the one with the rows that are visited
	linked              // the only one, or each in turn
	ordered             // the one with this part of a sorted list of rows
	written             // the one with this part of the result
)

// binding is one storage buffer of a kernel.
type binding struct {
	store    *store
	role     role
	writable bool
	fetched  bool // as a texture
}

// maxUniforms keeps within the 512 components that OpenGL promises. Further constants are looked up.
const maxUniforms = 96

// kernel writes the GLSL of one compute shader. What may change from run to run goes into constants and lookups.
type kernel struct {
	root  *link     // whose rows are visited, as the variable row
	frame string    // the file with main
	fills *grouping // whose slots it updates, if any

	defines   []string
	includes  []string
	bindings  []binding
	functions strings.Builder
	body      strings.Builder
	scopes    []map[any]value // what has been computed, for each open block
	names     int

	constants []uint32 // four to a uniform
	lookups   []uint32
	loops     int // rounds for one row, at worst
}

func newKernel(root *link, frame string) *kernel {
	return &kernel{root: root, frame: frame, includes: []string{"query/values.glsl"}}
}

func (k *kernel) line(format string, args ...any) {
	for range k.scopes {
		k.body.WriteString("    ")
	}
	fmt.Fprintf(&k.body, format, args...)
	k.body.WriteByte('\n')
}

// block writes a function or a statement with its body. What is computed inside is forgotten after it.
func (k *kernel) block(head string, body func()) {
	k.line("%s {", head)
	k.scopes = append(k.scopes, map[any]value{})
	body()
	k.scopes = k.scopes[:len(k.scopes)-1]
	k.line("}")
}

func (k *kernel) name() string {
	k.names++
	return fmt.Sprint("v", k.names)
}

// declare makes a variable. Floats are precise, so that the compiler neither fuses nor reorders their arithmetic.
func (k *kernel) declare(typ, format string, args ...any) string {
	if typ == "float" || typ == "double" {
		typ = "precise " + typ
	}
	name := k.name()
	k.line("%s %s = %s;", typ, name, fmt.Sprintf(format, args...))
	return name
}

// once computes something unless an open block has it.
func (k *kernel) once(key any, compute func() value) value {
	for _, scope := range k.scopes {
		if known, ok := scope[key]; ok {
			return known
		}
	}
	computed := compute()
	k.scopes[len(k.scopes)-1][key] = computed
	return computed
}

func (k *kernel) eval(t *term) value { return k.once(t, func() value { return t.emit(k) }) }

// anyOf joins null flags.
func (k *kernel) anyOf(flags ...string) string {
	flags = slices.Compact(slices.DeleteFunc(flags, func(flag string) bool { return flag == never }))
	switch len(flags) {
	case 0:
		return never
	case 1:
		return flags[0]
	}
	return k.declare("bool", "%s", strings.Join(flags, " || "))
}

// require leaves the function with that statement unless all conditions are true.
func (k *kernel) require(conditions []*term, leave string) {
	for _, condition := range conditions {
		k.line("if (!%s) %s;", k.eval(condition).holds(), leave)
	}
}

func (k *kernel) define(name string, value any) {
	k.defines = append(k.defines, fmt.Sprintf("#define %s %v\n", name, value))
}

func (k *kernel) include(file string) {
	if !slices.Contains(k.includes, file) {
		k.includes = append(k.includes, file)
	}
}

func (k *kernel) constant(r rep, words []uint32) string {
	four, parts := make([]uint32, 4), make([]string, 4)
	copy(four, words)
	uniforms := len(k.constants) / 4
	for i := range parts {
		parts[i] = fmt.Sprintf("constants[%d].%c", uniforms, "xyzw"[i])
		if uniforms >= maxUniforms {
			parts[i] = fmt.Sprintf("lookups[%d]", len(k.spilled())+i)
		}
	}
	k.constants = append(k.constants, four...)
	return r.compose(parts)
}

func (k *kernel) uint(n int) string { return "uint(" + k.constant(repInt, []uint32{uint32(n)}) + ")" }

// lookup adds an array that the host fills, and returns the GLSL for its start in the buffer lookups.
func (k *kernel) lookup(words []uint32) string {
	start := len(k.lookups)
	k.lookups = append(append(k.lookups, words...), 0) // so that even an empty one can be read
	return k.declare("uint", "lookupsAt + %s", k.uint(start))
}

// at returns the place of a row in a store.
func (k *kernel) at(rows *store, as role, row string) place {
	n := k.bind(rows, as)
	at := place{words: fmt.Sprint("store", n), chunk: fmt.Sprint("chunk", n), row: row}
	at.index = k.once(at, func() value { return value{v: k.declare("uint", "%s - %s.x", row, at.chunk)} }).v
	return at
}

func (k *kernel) writableAt(rows *store, as role, row string) place {
	k.bindings[k.bind(rows, as)].writable = true
	return k.at(rows, as, row)
}

func (k *kernel) bind(rows *store, as role) int {
	n := slices.IndexFunc(k.bindings, func(b binding) bool { return b.store == rows && b.role == as })
	if n < 0 {
		n, k.bindings = len(k.bindings), append(k.bindings, binding{store: rows, role: as})
	}
	return n
}

// spilled returns the constants that are too many to be uniforms. They come first in the buffer lookups.
func (k *kernel) spilled() []uint32 { return k.constants[min(len(k.constants), 4*maxUniforms):] }

func (k *kernel) source() string {
	var text strings.Builder
	text.WriteString(strings.Join(k.defines, ""))
	for _, file := range append(k.includes, k.frame) {
		fmt.Fprintf(&text, "#include %q\n", file)
	}
	text.WriteByte('\n')
	if len(k.constants) > 0 {
		fmt.Fprintf(&text, "uniform uvec4 constants[%d];\n", min(len(k.constants)/4, maxUniforms))
	}
	if len(k.lookups)+len(k.spilled()) > 0 {
		fmt.Fprintf(&text, "layout(std430) restrict readonly buffer Lookups { uint lookups[]; };\nconst uint lookupsAt = %du;\n", len(k.spilled()))
	}
	for n, b := range k.bindings {
		if b.store.borrowed != nil {
			fmt.Fprintf(&text, "uniform uvec3 chunk%d;\n%s\n", n, strings.ReplaceAll(b.store.borrowed.GLSL, "@", fmt.Sprint("store", n, "_")))
			continue
		}
		access := "readonly "
		if b.writable {
			access = ""
		}
		fmt.Fprintf(&text, "layout(std430) restrict %sbuffer Store%d { uint store%[2]d[]; };\nuniform uvec3 chunk%[2]d;\n", access, n)
		word := fmt.Sprintf("store%d[i]", n)
		if b.fetched {
			fmt.Fprintf(&text, "uniform usamplerBuffer texels%d;\n", n)
			word = fmt.Sprintf("texelFetch(texels%d, int(i)).x", n)
		}
		fmt.Fprintf(&text, "uint store%dWord(uint i) { return %s; }\n", n, word)
	}
	return text.String() + k.functions.String() + "\n" + k.body.String()
}
