package query

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"vitrine/engine/data"
)

// textCall names a function of text with its constant argument.
type textCall struct{ function, argument string }

func init() {
	register(2, 3, (*binder).like, string(OpLike), string(OpILike))
	register(2, 2, func(b *binder, args []*term) *term {
		pattern := b.word(args[1], "the pattern")
		return b.text(args[0]).textIs(textCall{"match", pattern}, b.pattern(pattern).MatchString)
	}, "regexp_matches")
	for name, test := range map[string]func(string, string) bool{
		"contains": strings.Contains, "starts_with": strings.HasPrefix, "ends_with": strings.HasSuffix,
	} {
		register(2, 2, func(b *binder, args []*term) *term {
			t, part := b.text(args[0]), b.word(args[1], "the text to look for")
			return t.textIs(textCall{name, part}, func(text string) bool { return test(text, part) })
		}, name)
	}
	for name, change := range map[string]func(string) string{
		"lower": strings.ToLower,
		"upper": func(text string) string { return strings.ReplaceAll(strings.ToUpper(text), "ß", "ẞ") },
		"trim": func(text string) string {
			return strings.TrimFunc(text, func(r rune) bool { return unicode.Is(unicode.Zs, r) })
		},
	} {
		register(1, 1, func(b *binder, args []*term) *term { return b.text(args[0]).changed(name, change) }, name)
	}
	register(2, 2, (*binder).concat, string(OpConcat))
	register(2, 3, (*binder).substring, "substring")
	register(1, 1, func(b *binder, args []*term) *term {
		t := b.text(args[0])
		return t.mapped(facts{typ: typeInt64, rep: repInt}, remember(t.dict, "length", func() []uint32 {
			lengths := make([]uint32, len(t.dict.values))
			for i, text := range t.dict.values {
				lengths[i] = uint32(utf8.RuneCountInString(text))
			}
			return lengths
		}))
	}, "length")
}

func (b *binder) text(t *term) *term {
	if t = b.adapt(t, typeText); t.typ.Base != data.ColText {
		b.failTypes(t)
	}
	return t
}

func compareText(op Op, t *term, with string) *term {
	if op == OpEq {
		code := int64(slices.Index(t.dict.values, with))
		return t.inside(intervalOf(code, code))
	}
	return t.textIs(textCall{string(op), with}, func(text string) bool {
		if text == with {
			return op == OpLe || op == OpGe
		}
		return text < with == (op == OpLt || op == OpLe)
	})
}

func (b *binder) like(args []*term) *term {
	if args[1].isNullConstant() {
		return nullConstant(typeBool)
	}
	escape := ""
	if len(args) > 2 {
		if escape = b.word(args[2], "the escape character"); utf8.RuneCountInString(escape) > 1 {
			b.fail("ESCAPE takes one character")
		}
	}
	fold := func(text string) string { return text }
	if b.current.Op == OpILike {
		fold = strings.ToLower
	}
	pattern, escaped := []string{"^"}, false
	for _, r := range b.word(args[1], "the pattern") {
		wildcard := map[rune]string{'%': ".*", '_': "."}[r]
		switch {
		case !escaped && string(r) == escape:
			escaped = true
		case !escaped && wildcard != "":
			pattern = append(pattern, wildcard)
		default:
			pattern, escaped = append(pattern, regexp.QuoteMeta(fold(string(r)))), false
		}
	}
	if escaped {
		b.fail("the pattern ends with its escape character")
	}
	// Without wildcards at its ends, a pattern is searched for as a string is, which is many times as fast.
	if pattern = append(pattern, "$"); pattern[1] == ".*" {
		pattern = pattern[2:]
	}
	if last := len(pattern) - 2; last >= 0 && pattern[last] == ".*" {
		pattern = pattern[:last]
	}
	compiled := b.pattern("(?s)" + strings.Join(pattern, ""))
	return b.text(args[0]).textIs(textCall{b.operator(), compiled.String()}, func(text string) bool { return compiled.MatchString(fold(text)) })
}

func (b *binder) pattern(text string) *regexp.Regexp {
	compiled, err := regexp.Compile(text)
	if err != nil {
		b.fail("%v", err)
	}
	return compiled
}

// changed applies a function to each text of the dictionary. The key names the function.
func (t *term) changed(key any, change func(string) string) *term {
	if t.constant != nil && !t.constant.null {
		return textConstant(change(t.constant.text))
	}
	return t.recoded(remember(t.dict, key, func() recoding {
		texts := make([]string, len(t.dict.values))
		for i, text := range t.dict.values {
			texts[i] = change(text)
		}
		return codesIn(&dictionary{}, texts, true)
	}))
}

func (b *binder) substring(args []*term) *term {
	start, length := b.wholeNumber(args[1], "the start"), MaxRows
	if len(args) > 2 {
		length = b.wholeNumber(args[2], "the length")
	}
	if start < 1 || length < 0 {
		b.fail("substring takes a start from 1 and a length from 0")
	}
	return b.text(args[0]).changed([2]int{start, length}, func(text string) string {
		runes := []rune(text)
		return string(runes[min(start-1, len(runes)):min(start-1+length, len(runes))])
	})
}

func (b *binder) concat(args []*term) *term {
	left, right := b.text(args[0]), b.text(args[1])
	switch {
	case left.isNullConstant() || right.isNullConstant():
		return nullConstant(typeText)
	case right.constant != nil:
		end := right.constant.text
		return left.changed(textCall{"append", end}, func(text string) string { return text + end })
	}
	start := b.word(left, "one side of ||")
	return right.changed(textCall{"prepend", start}, func(text string) string { return start + text })
}
