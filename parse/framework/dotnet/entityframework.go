package dotnet

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var entityFramework = &fw.Framework{
	Name:      "Entity Framework",
	Languages: csharp,
	Flows:     entityFlows,
	Prelude: `
The methods that run a query take an IEnumerable, since that is the type of any query expression.
-- Microsoft.EntityFrameworkCore.cs --
class DbContext : IDisposable { public DatabaseFacade Database; public DbSet<T> Set<T>(); public T Find<T>(params object[] a); public ValueTask<T> FindAsync<T>(params object[] a); } class DatabaseFacade {}
interface IDbContextFactory<T> { T CreateDbContext(); Task<T> CreateDbContextAsync(params object[] a); }
class DbSet<T> : IQueryable<T> {
  public IQueryable<T> FromSqlRaw(params object[] a); public IQueryable<T> FromSql(object text); public IQueryable<T> FromSqlInterpolated(object text); public T Find(params object[] a); public ValueTask<T> FindAsync(params object[] a);
  public List<T> ToList(); public T[] ToArray(); public IEnumerable<T> AsEnumerable(); public IQueryable<T> AsQueryable();
}
static class EntityFrameworkQueryableExtensions {
  public static IQueryable<T> AsTracking<T>(this IQueryable<T> s); public static IQueryable<T> AsSplitQuery<T>(this IQueryable<T> s); public static IQueryable<T> AsSingleQuery<T>(this IQueryable<T> s);
  public static IQueryable<T> AsNoTracking<T>(this IQueryable<T> s); public static IQueryable<T> IgnoreQueryFilters<T>(this IQueryable<T> s); public static IQueryable<T> TagWith<T>(this IQueryable<T> s, string tag);
  public static IQueryable<T> Include<T>(this IQueryable<T> s, Func<T, object> f); public static IQueryable<T> Include<T>(this IQueryable<T> s, string path); public static IQueryable<T> ThenInclude<T>(this IQueryable<T> s, object f);
  public static Task<List<T>> ToListAsync<T>(this IEnumerable<T> s, params object[] a); public static Task<T[]> ToArrayAsync<T>(this IEnumerable<T> s, params object[] a); public static IAsyncEnumerable<T> AsAsyncEnumerable<T>(this IEnumerable<T> s);
  public static Task<Dictionary<K, T>> ToDictionaryAsync<T, K>(this IEnumerable<T> s, Func<T, K> k, params object[] a);
  public static Task<T> FirstAsync<T>(this IEnumerable<T> s, Func<T, bool> f = null, object t = null); public static Task<T> FirstOrDefaultAsync<T>(this IEnumerable<T> s, Func<T, bool> f = null, object t = null);
  public static Task<T> SingleAsync<T>(this IEnumerable<T> s, Func<T, bool> f = null, object t = null); public static Task<T> SingleOrDefaultAsync<T>(this IEnumerable<T> s, Func<T, bool> f = null, object t = null);
  public static Task<T> LastAsync<T>(this IEnumerable<T> s, Func<T, bool> f = null, object t = null); public static Task<T> LastOrDefaultAsync<T>(this IEnumerable<T> s, Func<T, bool> f = null, object t = null);
  public static Task<bool> AnyAsync<T>(this IEnumerable<T> s, Func<T, bool> f = null, object t = null); public static Task<int> CountAsync<T>(this IEnumerable<T> s, Func<T, bool> f = null, object t = null);
}
-- Microsoft.AspNetCore.Identity.EntityFrameworkCore.cs --
class IdentityDbContext : DbContext {} class IdentityDbContext<U> : DbContext { public DbSet<U> Users; } class IdentityDbContext<U, R, K> : IdentityDbContext<U> { public DbSet<R> Roles; }
`,
	Sinks: []fw.Sink{
		{Class: fw.RunsSQL, Modules: entityModules, Names: "FromSqlRaw FromSql FromSqlInterpolated ExecuteSqlRaw ExecuteSqlRawAsync ExecuteSql ExecuteSqlAsync " +
			"ExecuteSqlInterpolated ExecuteSqlInterpolatedAsync SqlQueryRaw SqlQuery", Text: "0 sql"},
		{Class: fw.Queries, Modules: entityModules, Names: "SaveChanges SaveChangesAsync Find FindAsync Add AddAsync AddRange AddRangeAsync Update UpdateRange Remove RemoveRange " +
			"ToList ToArray AsEnumerable AsAsyncEnumerable AsNoTracking Include Load " + entityQueries},
		// An IQueryable is translated by its provider, and runs when it is read.
		{Class: fw.Queries, Modules: "System.Linq.Queryable System.Linq.IQueryable System.Linq.IOrderedQueryable",
			Names: "Where Select OrderBy OrderByDescending First FirstOrDefault Single SingleOrDefault Any Count " + entityQueries},
	},
}

const entityModules fw.Words = "Microsoft.EntityFrameworkCore Microsoft.AspNetCore.Identity.EntityFrameworkCore"

// entityQueries are the methods that Entity Framework adds to every IQueryable, to run it.
const entityQueries fw.Words = "ToListAsync ToArrayAsync ToDictionaryAsync ToHashSetAsync FirstAsync FirstOrDefaultAsync SingleAsync SingleOrDefaultAsync LastAsync LastOrDefaultAsync " +
	"AnyAsync AllAsync ContainsAsync CountAsync LongCountAsync MinAsync MaxAsync SumAsync AverageAsync ForEachAsync LoadAsync ExecuteDelete ExecuteDeleteAsync ExecuteUpdate ExecuteUpdateAsync"
