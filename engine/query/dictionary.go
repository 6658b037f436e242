package query

import "slices"

// dictionary is the distinct texts that codes stand for. It stays on the host, which works out
// what a query asks of each text and gives shaders the answers as an array.
type dictionary struct {
	values []string
	sorted bool // by construction, whatever the values
	memos  []memo
}

type memo struct{ key, value any }

// remember keeps the last few things that were worked out from a dictionary. A nil key keeps nothing.
func remember[T any](d *dictionary, key any, compute func() T) T {
	const memos = 12
	if key == nil {
		return compute()
	}
	found := memo{key: key}
	if i := slices.IndexFunc(d.memos, func(m memo) bool { return m.key == key }); i >= 0 {
		found = d.memos[i]
		d.memos = slices.Delete(d.memos, i, i+1)
	} else {
		found.value = compute()
	}
	d.memos = append(d.memos[max(len(d.memos)-memos+1, 0):], found)
	return found.value.(T) //nolint:forcetypeassert // a key's type goes with its value's
}

// recoding gives each text of a dictionary a code in another, or -1.
type recoding struct {
	to    *dictionary
	codes []uint32
}

const noCode = ^uint32(0)

// codesIn finds texts in a dictionary. With extend, it adds those that are missing to a copy.
func codesIn(d *dictionary, texts []string, extend bool) recoding {
	r, places := recoding{to: d, codes: make([]uint32, len(texts))}, make(map[string]uint32, len(texts))
	for _, text := range texts {
		places[text] = noCode
	}
	for code, text := range d.values {
		if _, wanted := places[text]; wanted {
			places[text] = uint32(code)
		}
	}
	for i, text := range texts {
		if places[text] == noCode && extend {
			if r.to == d {
				r.to = &dictionary{values: slices.Clone(d.values)}
			}
			places[text], r.to.values = uint32(len(r.to.values)), append(r.to.values, text)
		}
		r.codes[i] = places[text]
	}
	return r
}

func (d *dictionary) bounds() *interval { return intervalOf(0, int64(max(len(d.values)-1, 0))) }

// lookedUp returns the entries of an array at a text's codes.
func (t *term) lookedUp(known facts, words []uint32, entry func(start, code string) string) *term {
	known.nullable = t.nullable
	return derive(known, func(k *kernel) value {
		code := k.eval(t)
		safe := k.declare("uint", "%s ? 0u : uint(%s)", code.null, code.v)
		return value{k.declare(known.rep.String(), "%s", entry(k.lookup(words), safe)), code.null}
	}, t)
}

func (t *term) mapped(known facts, values []uint32) *term {
	return t.lookedUp(known, values, func(start, code string) string { return "int(lookups[" + start + " + " + code + "])" })
}

func (t *term) recoded(r recoding) *term {
	known := facts{typ: typeText, rep: repInt, bounds: r.to.bounds(), dict: r.to}
	if t.constant != nil && !t.constant.null {
		return uniform(known, r.codes[0])
	}
	return t.mapped(known, r.codes)
}

// textIs tests each text of the dictionary. The key, if not nil, names the test.
func (t *term) textIs(key any, test func(string) bool) *term {
	bits := remember(t.dict, key, func() []uint32 {
		bits := make([]uint32, len(t.dict.values)/32+1)
		inBlocks(len(t.dict.values), func(block span) struct{} {
			for code := block.first; code < block.end; code++ {
				if test(t.dict.values[code]) {
					bits[code/32] |= 1 << (code % 32)
				}
			}
			return struct{}{}
		})
		return bits
	})
	return t.lookedUp(conditionFacts, bits, func(start, code string) string {
		return "(lookups[" + start + " + " + code + " / 32u] >> " + code + " % 32u & 1u) != 0u"
	})
}

// inOrder gives text codes that are in the order of its bytes, and leaves other terms as they are.
func (t *term) inOrder() *term {
	type sortedKey struct{}
	if t.dict == nil || t.dict.sorted {
		return t
	}
	return t.recoded(remember(t.dict, sortedKey{}, func() recoding { return sortedTexts(t.dict.values) }))
}

// sharingDictionary recodes texts to one dictionary, which begins with that of the first that is no constant.
func sharingDictionary(terms []*term) []*term {
	type extendedKey struct{ base *dictionary }
	base := terms[max(slices.IndexFunc(terms, func(t *term) bool { return t.constant == nil }), 0)].dict
	shared, recodings := base, make([]recoding, len(terms))
	for i, t := range terms {
		if t.dict != base {
			recodings[i] = remember(t.dict, extendedKey{shared}, func() recoding { return codesIn(shared, t.dict.values, true) })
			shared = recodings[i].to
		}
	}
	// Whether anything had to be added depends on literals, and so must not decide whether codes need sorting.
	if shared.sorted && slices.ContainsFunc(terms, func(t *term) bool { return t.dict != base }) {
		shared = &dictionary{values: shared.values}
	}
	for i, t := range terms {
		if t.dict == base {
			terms[i] = t.with(func(f *facts) { f.dict, f.bounds = shared, shared.bounds() })
		} else {
			terms[i] = t.recoded(recoding{shared, recodings[i].codes})
		}
	}
	return terms
}

// codesOf returns the codes that a text has in another dictionary, and null where it has none.
func (t *term) codesOf(d *dictionary) *term {
	type foundKey struct{ in *dictionary }
	if t.dict == d {
		return t
	}
	r := remember(t.dict, foundKey{d}, func() recoding { return codesIn(d, t.dict.values, false) })
	codes := t.mapped(facts{typ: typeText, rep: repInt, dict: d}, r.codes)
	return codes.confined(d.bounds(), repInt)
}
