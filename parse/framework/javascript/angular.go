package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var angular = &fw.Framework{
	Name:      "Angular",
	Languages: scripts,
	Clients: []fw.Client{{Modules: "@angular/common/http", Based: true, Calls: []fw.ClientCall{
		{Names: fw.LowerVerbs, Via: "HttpClient", URL: "0", Method: fw.Named},
		{Names: "request", Via: "HttpClient", URL: "1", Methods: "0"},
	}}},
	Prelude: `
-- @angular/core.ts --
declare class InjectionToken<T> { constructor(description, options?); }
type ProviderToken<T> = (new (...args) => T) | InjectionToken<T>;
declare function inject<T>(token: ProviderToken<T>, options?): T;
declare class Injector { get<T>(token: ProviderToken<T>, otherwise?, options?): T; }
declare class EnvironmentInjector extends Injector {}
interface Signal<T> { (): T; }
interface WritableSignal<T> extends Signal<T> { update(change: (value: T) => T); asReadonly(): Signal<T>; }
declare function signal<T>(value: T, options?): WritableSignal<T>; declare function computed<T>(get: () => T, options?): Signal<T>;
interface InputFunction { <T>(value?: T, options?): WritableSignal<T>; required<T>(options?): WritableSignal<T>; }
declare const input: InputFunction; declare const model: InputFunction;
-- @angular/core/testing.ts --
interface ComponentFixture<T> { componentInstance: T; }
declare class TestBed {
  static inject<T>(token: new (...args) => T, otherwise?, options?): T; static createComponent<T>(component: new (...args) => T): ComponentFixture<T>;
}
`,
	Reflection: fw.Reflection{
		Hooks: []fw.Convention{
			{Names: ".ngOn* .ngAfter* .ngDoCheck .ngDoBootstrap"},
			// A class need not name the interface that has these.
			{Names: ".canActivate .canActivateChild .canDeactivate .canMatch .canLoad .writeValue .registerOnChange .registerOnTouched .setDisabledState"},
			{Names: ".resolve", Within: "*Resolver"},
			{Names: ".intercept", Within: "*Interceptor"},
			{Names: ".transform", Within: "*Pipe"},
		},
	},
}
