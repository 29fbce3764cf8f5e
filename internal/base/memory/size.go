package memory

import "reflect"

// Size returns about how many bytes a value holds, with all that it points to. Memory that
// is reached twice counts once. Functions and channels are not looked into.
func Size[T any](value T) int {
	s := sizer{seen: map[uintptr]bool{}}
	s.visit(reflect.ValueOf(&value))
	return s.bytes
}

type sizer struct {
	bytes int
	seen  map[uintptr]bool
}

// isNew reports whether the memory that v points to is met for the first time.
func (s *sizer) isNew(v reflect.Value) bool {
	if v.IsNil() || s.seen[v.Pointer()] {
		return false
	}
	s.seen[v.Pointer()] = true
	return true
}

func (s *sizer) visit(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		s.bytes += v.Len()
	case reflect.Interface:
		s.visit(v.Elem())
	case reflect.Pointer:
		if s.isNew(v) {
			s.bytes += int(v.Type().Elem().Size())
			s.visit(v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			s.visit(v.Field(i))
		}
	case reflect.Slice:
		if s.isNew(v) {
			s.bytes += v.Len() * int(v.Type().Elem().Size())
			s.visitElements(v)
		}
	case reflect.Array:
		s.visitElements(v)
	case reflect.Map:
		if s.isNew(v) {
			s.bytes += 2 * v.Len() * int(v.Type().Key().Size()+v.Type().Elem().Size()) // a map is about half empty
			for key, value := range v.Seq2() {
				s.visit(key)
				s.visit(value)
			}
		}
	}
}

func (s *sizer) visitElements(v reflect.Value) {
	if !points(v.Type().Elem()) {
		return
	}
	for i := range v.Len() {
		s.visit(v.Index(i))
	}
}

// points reports whether a value of type t can point to more memory.
func points(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return points(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if points(t.Field(i).Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128 // all before it are numbers
}
