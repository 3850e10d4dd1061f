package jvm

import (
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

const jpaModules fw.Words = "javax.persistence jakarta.persistence org.hibernate"

// jpa includes Hibernate.
var jpa = &fw.Framework{
	Name:      "JPA",
	Languages: both,
	Flows:     jpaFlows,
	Prelude:   "\n-- jakarta.persistence.java --" + jpaTypes + "-- javax.persistence.java --" + jpaTypes,
	Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: jpaModules, Names: "createNativeQuery createSQLQuery createNativeMutationQuery", Text: "0"},
		{Class: fw.RunsSQL, Modules: jpaModules, Names: "createQuery createSelectionQuery createMutationQuery", Text: "0", If: isNoCriteria},
		{Class: fw.Queries, Modules: jpaModules, Via: "EntityManager *Session", Names: "createQuery createSelectionQuery createMutationQuery createNamedQuery " +
			"find get load getReference persist merge save saveOrUpdate update remove delete refresh flush"},
	},
}

const jpaTypes = `
import java.util.*;
import java.util.stream.*;
interface EntityManager {
  <T> T find(Class<T> type, Object... a); <T> T getReference(Class<T> type, Object id); <T> T merge(T entity);
  Query createQuery(Object query); <T> TypedQuery<T> createQuery(String query, Class<T> type); Query createNamedQuery(String name); <T> TypedQuery<T> createNamedQuery(String name, Class<T> type);
}
interface Query {}
interface TypedQuery<T> extends Query {
  List<T> getResultList(); Stream<T> getResultStream(); T getSingleResult(); T getSingleResultOrNull();
  TypedQuery<T> setParameter(Object... a); TypedQuery<T> setFirstResult(int n); TypedQuery<T> setMaxResults(int n); TypedQuery<T> setHint(Object... a); TypedQuery<T> setLockMode(Object mode);
}
`

// isNoCriteria reports whether a query is not known to come from the criteria API.
func isNoCriteria(args fw.Arguments, query fw.Slot) bool {
	return !strings.Contains(args.Outside(query), "Criteria")
}
