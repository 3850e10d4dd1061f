package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var guava = &fw.Framework{
	Name:      "Guava",
	Languages: both,
	Flows:     guavaFlows,
	Prelude: `
-- com.google.common.base.java --
final class Preconditions { static <T> T checkNotNull(T t, Object... why); }
-- com.google.common.collect.java --
import java.util.*;
abstract class ImmutableList<E> implements List<E> { static <T> ImmutableList<T> of(T... a); static <T> ImmutableList<T> copyOf(Iterable<T> c); }
abstract class ImmutableSet<E> implements Set<E> { static <T> ImmutableSet<T> of(T... a); static <T> ImmutableSet<T> copyOf(Iterable<T> c); }
abstract class ImmutableMap<K, V> implements Map<K, V> { static <A, B> ImmutableMap<A, B> of(); static <A, B> ImmutableMap<A, B> of(A k, B v, Object... more); }
final class Iterables { static <T> T getOnlyElement(Iterable<T> c); static <T> T getLast(Iterable<T> c); }
`,
	Reflection: fw.Reflection{
		Inert: "VisibleForTesting CanIgnoreReturnValue Beta",
	},
}
