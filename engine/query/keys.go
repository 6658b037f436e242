package query

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"vitrine/engine"
)

// maxProbes bounds the search for a slot. A table in which that is not enough is built again, larger.
const maxProbes = 32

// keyLayout says how the integer keys of a group lead to its slot.
//
// Where the keys have few possible values, the slot is their combination: the layout is dense.
// Otherwise it is found by hashing, and begins with the keys, 31 bits to a word with the top bit set:
// of each key, its distance from its least value in as many bytes as that needs, and a bit if it may be null.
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

// keyBits is how many bits of a word hold keys.
const keyBits = 31

// width is how many bits a hashed key's values take.
func (f facts) width() int {
	return 8 * engine.Groups(max(new(big.Int).Sub(f.reach().hi, f.reach().lo).BitLen(), 1), 8)
}

// firstBit returns where a hashed key begins, or for len(keys) how many bits all have.
func (l *keyLayout) firstBit(key int) (bit int) {
	for _, before := range l.keys[:key] {
		bit += before.width() + flag(before.nullable)
	}
	return bit
}

// words is how many a slot has for its keys.
func (l *keyLayout) words() int {
	if l.dense {
		return 0
	}
	return engine.Groups(l.firstBit(len(l.keys)), keyBits)
}

// moved returns the GLSL for an integer plus a constant, which wraps around.
func (k *kernel) moved(value string, r rep, by *big.Int) string {
	format := "add(%s, %s)"
	if r == repInt {
		format = "%s + %s"
	}
	return k.declare(r.String(), format, value, k.constant(r, integerWords(by, r)))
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
	packed := slices.Repeat([]string{"0x80000000u"}, l.words())
	put := func(bit, width int, value string) {
		value = k.declare("uint", "(%s) & %#xu", value, 1<<width-1)
		word, shift := bit/keyBits, bit%keyBits
		if packed[word] += fmt.Sprintf(" | %s << %d", value, shift); shift+width > keyBits {
			packed[word+1] += fmt.Sprintf(" | %s >> %d", value, keyBits-shift)
		}
	}
	var nulls []string
	for i, key := range keys {
		v, known := k.eval(key), l.keys[i]
		if !nullsAreValues {
			nulls, v.null = append(nulls, v.null), never
		}
		parts := key.rep.split(k.moved(v.v, key.rep, new(big.Int).Neg(known.reach().lo)))
		for n := range engine.Groups(known.width(), 32) {
			put(l.firstBit(i)+32*n, min(known.width()-32*n, 32), fmt.Sprintf("%s ? 0u : %s", v.null, parts[n]))
		}
		if known.nullable {
			put(l.firstBit(i)+known.width(), 1, "uint("+v.null+")")
		}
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
	k.loops += 2*maxProbes + softwareLanes*l.words() // each lane may find its key in another round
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
		take := func(bit, width int) string {
			n, shift := bit/keyBits, bit%keyBits
			bits := fmt.Sprintf("(uint(%s) & 0x7fffffffu) >> %d", k.eval(word(n)).v, shift)
			if shift+width > keyBits {
				bits += fmt.Sprintf(" | uint(%s) << %d", k.eval(word(n+1)).v, keyBits-shift)
			}
			return fmt.Sprintf("((%s) & %#xu)", bits, 1<<width-1)
		}
		words := slices.Repeat([]string{"0u"}, known.rep.words())
		for n := range engine.Groups(known.width(), 32) {
			words[n] = take(l.firstBit(key)+32*n, min(known.width()-32*n, 32))
		}
		if known.nullable {
			v.null = k.declare("bool", "%s != 0u", take(l.firstBit(key)+known.width(), 1))
		}
		v.v = k.moved(known.rep.compose(words), known.rep, known.reach().lo)
		return v
	})
}
