package query

import (
	"fmt"
	"strings"
)

// maxProbes bounds the search for a slot. A table in which that is not enough is built again, larger.
const maxProbes = 32

// keyLayout says how the integer keys of a group lead to its slot.
//
// Where the keys have few possible values, the slot is their combination: the layout is dense.
// Otherwise it is found by hashing, and begins with the keys, 31 bits to a word with the top bit set:
// first the words of the keys, then the bits that those displaced and a bit for each key that may be null.
type keyLayout struct {
	keys  []facts
	dense bool
}

// size counts the values that a key may have, null included.
func (f facts) size() int { return f.reach().size() + flag(f.nullable) }

// combinations is the number of slots of a dense layout, up to just past MaxRows.
func (l *keyLayout) combinations(fromKey int) int {
	product := 1
	for _, key := range l.keys[fromKey:] {
		product = min(product*key.size(), MaxRows+1)
	}
	return product
}

// firstWord returns where a key's words begin, or for len(keys) how many all have.
func (l *keyLayout) firstWord(key int) (word int) {
	for _, before := range l.keys[:key] {
		word += before.rep.words()
	}
	return word
}

// nullBit returns the number of the flag that says that a key is null, or for len(keys) how many flags there are.
func (l *keyLayout) nullBit(key int) int {
	bit := l.firstWord(len(l.keys))
	for _, before := range l.keys[:key] {
		bit += flag(before.nullable)
	}
	return bit
}

// words is how many a slot has for its keys.
func (l *keyLayout) words() int {
	if l.dense {
		return 0
	}
	return l.firstWord(len(l.keys)) + (l.nullBit(len(l.keys))+30)/31
}

// denseSlot returns the slot of some keys. If nulls are no values, it is null where a key is.
func (l *keyLayout) denseSlot(keys []*term, nullsAreValues bool) *term {
	return derive(factsOf(typeInt32), func(k *kernel) value {
		slot, nulls := "0", []string{}
		for i, key := range keys {
			size := "int(" + k.uint(l.keys[i].size()) + ")"
			code := k.eval(key.offsetFrom(l.keys[i].bounds.lo))
			if !nullsAreValues {
				nulls = append(nulls, code.null)
			} else if l.keys[i].nullable {
				code.v = k.declare("int", "%s ? %s - 1 : %s", code.null, size, code.v)
			}
			slot = k.declare("int", "%s * %s + %s", slot, size, code.v)
		}
		return value{slot, k.anyOf(nulls...)}
	}, keys...)
}

// pack returns the GLSL for the words of a hashed key and for their hash.
// If nulls are no values, it also returns whether a key is null.
func (l *keyLayout) pack(k *kernel, keys []*term, nullsAreValues bool) (words, hash, null string) {
	k.include("query/hashing.glsl")
	var packed, flags, nullFlags, nulls []string
	for i, key := range keys {
		v := k.eval(key)
		if !nullsAreValues {
			nulls, v.null = append(nulls, v.null), never
		}
		for _, word := range key.rep.split(v.v) {
			word = k.declare("uint", "%s ? 0u : %s", v.null, word)
			packed, flags = append(packed, word+" | 0x80000000u"), append(flags, word+" >> 31")
		}
		if l.keys[i].nullable {
			nullFlags = append(nullFlags, "uint("+v.null+")")
		}
	}
	for bit, set := range append(flags, nullFlags...) {
		if bit%31 == 0 {
			packed = append(packed, "0x80000000u")
		}
		packed[len(packed)-1] += fmt.Sprintf(" | (%s) << %d", set, bit%31)
	}
	words, hash = k.declare(fmt.Sprintf("uint[%d]", len(packed)), "uint[](%s)", strings.Join(packed, ", ")), k.declare("uint", "0u")
	for i := range packed {
		k.line("%s = scramble(%[1]s + %s[%d]);", hash, words, i)
	}
	return words, hash, k.anyOf(nulls...)
}

// probe defines the function of hash.glsl for a buffer of slots, and returns its name.
func (k *kernel) probe(slots string, l *keyLayout, slotWords int, claim bool) string {
	name := k.name()
	const lanes = 8 // of llvmpipe, each of which may find its key in another round
	k.loops += 2*maxProbes + lanes*l.words()
	fmt.Fprintf(&k.functions, "#define PROBE probe_%s\n#define SLOTS %s\n#define SLOT_STRIDE %du\n#define KEY_WORDS %du\n"+
		"#define MAX_PROBES %du\n#define CLAIM %d\n#include \"query/hash.glsl#%d\"\n",
		name, slots, slotWords, l.words(), maxProbes, flag(claim), k.names)
	return "probe_" + name
}

// unpack returns one key of each slot. Word gives the words of a slot.
func (l *keyLayout) unpack(key int, word func(n int) *term) *term {
	known := l.keys[key]
	return derive(known, func(k *kernel) (v value) {
		v.null = never
		if l.dense {
			size := k.uint(known.size())
			code := k.declare("uint", "row / %s %% %s", k.uint(l.combinations(key+1)), size)
			if known.nullable {
				v.null = k.declare("bool", "%s == %s - 1u", code, size)
			}
			lo := k.eval(uniformInt(known.bounds.lo, repHuge)).v
			v.v = k.declare(known.rep.String(), "%s(add(%s, uvec4(%s, 0u, 0u, 0u)))", known.rep, lo, code)
			return v
		}
		bit := func(n int) string {
			return fmt.Sprintf("(uint(%s) >> %d & 1u)", k.eval(word(l.firstWord(len(l.keys))+n/31)).v, n%31)
		}
		words := make([]string, known.rep.words())
		for i := range words {
			n := l.firstWord(key) + i
			words[i] = fmt.Sprintf("uint(%s) & 0x7fffffffu | %s << 31", k.eval(word(n)).v, bit(n))
		}
		if known.nullable {
			v.null = k.declare("bool", "%s != 0u", bit(l.nullBit(key)))
		}
		v.v = k.declare(known.rep.String(), "%s", known.rep.compose(words))
		return v
	})
}
