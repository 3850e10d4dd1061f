package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var springData = &fw.Framework{
	Name:      "Spring Data",
	Languages: both,
	Flows:     springDataFlows,
	Prelude: `
-- org.springframework.data.domain.java --
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
interface Slice<T> extends Iterable<T> { List<T> getContent(); List<T> toList(); Stream<T> stream(); Stream<T> get(); <U> Slice<U> map(Function<T, U> f); }
interface Page<T> extends Slice<T> { <U> Page<U> map(Function<T, U> f); }
interface Pageable {} class Sort {} class PageRequest implements Pageable { static PageRequest of(int page, int size, Object... sort); }
-- org.springframework.data.repository.java --
import java.util.*;
import org.springframework.data.domain.*;
interface Repository<T, ID> {}
interface CrudRepository<T, ID> extends Repository<T, ID> {
  Optional<T> findById(ID id); T findByIdOrNull(ID id); List<T> findAll(); List<T> findAllById(Iterable<ID> ids); <S extends T> S save(S entity); List<T> saveAll(Iterable<T> entities);
  boolean existsById(ID id); long count(); void delete(T entity); void deleteById(ID id);
}
interface ListCrudRepository<T, ID> extends CrudRepository<T, ID> {}
interface PagingAndSortingRepository<T, ID> extends CrudRepository<T, ID> { List<T> findAll(Sort sort); Page<T> findAll(Pageable page); Page<T> findAll(Object test, Pageable page); }
interface ListPagingAndSortingRepository<T, ID> extends PagingAndSortingRepository<T, ID> {}
-- org.springframework.data.jpa.repository.java --
import java.util.*;
import org.springframework.data.domain.*;
import org.springframework.data.repository.*;
interface JpaRepository<T, ID> extends PagingAndSortingRepository<T, ID> {
  T getReferenceById(ID id); T getById(ID id); T getOne(ID id); <S extends T> S saveAndFlush(S entity); List<T> saveAllAndFlush(Iterable<T> entities);
}
interface JpaSpecificationExecutor<T> { Optional<T> findOne(Object test); List<T> findAll(Object test); List<T> findAll(Object test, Sort sort); }
-- org.springframework.data.mongodb.repository.java --
import org.springframework.data.repository.*;
interface MongoRepository<T, ID> extends PagingAndSortingRepository<T, ID> { <S extends T> S insert(S entity); }
-- org.springframework.data.repository.kotlin.java --
import java.util.*;
interface CoroutineCrudRepository<T, ID> { T findById(ID id); <S extends T> S save(S entity); }
`,
	Sinks: []fw.Sink{
		{Class: fw.Queries, Modules: "org.springframework.data", Via: "*Repository *Executor MongoTemplate MongoOperations ReactiveMongoTemplate R2dbcEntityTemplate JdbcAggregateTemplate",
			Names: "find* getReferenceById getById getOne exists* count select* aggregate save* insert* update* upsert delete* remove flush"},
	},
	Repositories: []fw.Repository{{
		Modules: "org.springframework.data", Bases: "*Repository", Marks: "Query Procedure Aggregation RepositoryDefinition",
		Raw: func(args fw.Arguments) bool { return args.Outside("nativeQuery") == "true" },
	}, {
		Modules: "org.springframework.data", Marks: "NativeQuery", Raw: func(fw.Arguments) bool { return true },
	}},
}
