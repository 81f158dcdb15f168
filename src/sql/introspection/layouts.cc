#include "sql/introspection/layouts.h"

#include <array>

#include "base/schema/postgres_names.h"

namespace bennu::introspection {
namespace {

constexpr auto ofCatalog = std::to_array<Layout>({
    {"pg_aggregate", 2600,
     "aggfnoid:regproc! aggkind:char! aggnumdirectargs:int2! aggtransfn:regproc! aggfinalfn "
     "aggcombinefn aggserialfn aggdeserialfn aggmtransfn aggminvtransfn aggmfinalfn "
     "aggfinalextra:bool! aggmfinalextra aggfinalmodify:char! aggmfinalmodify aggsortop:oid! "
     "aggtranstype aggtransspace:int4! aggmtranstype:oid! aggmtransspace:int4! agginitval:text "
     "aggminitval"},
    {"pg_am", 2601, "oid:oid! amname:name! amhandler:regproc! amtype:char!"},
    {"pg_amop", 2602,
     "oid:oid! amopfamily amoplefttype amoprighttype amopstrategy:int2! amoppurpose:char! "
     "amopopr:oid! amopmethod amopsortfamily"},
    {"pg_amproc", 2603,
     "oid:oid! amprocfamily amproclefttype amprocrighttype amprocnum:int2! amproc:regproc!"},
    {"pg_attrdef", 2604, "oid:oid! adrelid adnum:int2! adbin:text!"},
    {"pg_attribute", 1249,
     "attrelid:oid! attname:name! atttypid:oid! attstattarget:int4! attlen:int2! attnum "
     "attndims:int4! attcacheoff atttypmod attbyval:bool! attalign:char! attstorage "
     "attcompression attnotnull:bool! atthasdef atthasmissing attidentity:char! attgenerated "
     "attisdropped:bool! attislocal attinhcount:int4! attcollation:oid! attacl:_text attoptions "
     "attfdwoptions attmissingval:text"},
    {"pg_auth_members", 1261, "roleid:oid! member grantor admin_option:bool!"},
    {"pg_available_extensions", 0, "name:name default_version:text installed_version comment"},
    {"pg_cast", 2605, "oid:oid! castsource casttarget castfunc castcontext:char! castmethod"},
    {"pg_class", 1259,
     "oid:oid! relname:name! relnamespace:oid! reltype reloftype relowner relam relfilenode "
     "reltablespace relpages:int4! reltuples:float4! relallvisible:int4! reltoastrelid:oid! "
     "relhasindex:bool! relisshared relpersistence:char! relkind relnatts:int2! relchecks "
     "relhasrules:bool! relhastriggers relhassubclass relrowsecurity relforcerowsecurity "
     "relispopulated relreplident:char! relispartition:bool! relrewrite:oid! relfrozenxid "
     "relminmxid relacl:_text reloptions relpartbound:text"},
    {"pg_collation", 3456,
     "oid:oid! collname:name! collnamespace:oid! collowner collprovider:char! "
     "collisdeterministic:bool! collencoding:int4! collcollate:text collctype colliculocale "
     "collversion"},
    {"pg_constraint", 2606,
     "oid:oid! conname:name! connamespace:oid! contype:char! condeferrable:bool! condeferred "
     "convalidated conrelid:oid! contypid conindid conparentid confrelid confupdtype:char! "
     "confdeltype confmatchtype conislocal:bool! coninhcount:int4! connoinherit:bool! "
     "conkey:_int2 confkey conpfeqop:_oid conppeqop conffeqop confdelsetcols:_int2 "
     "conexclop:_oid conbin:text"},
    {"pg_conversion", 2607,
     "oid:oid! conname:name! connamespace:oid! conowner conforencoding:int4! contoencoding "
     "conproc:regproc! condefault:bool!"},
    {"pg_database", 1262,
     "oid:oid! datname:name! datdba:oid! encoding:int4! datlocprovider:char! datistemplate:bool! "
     "datallowconn datconnlimit:int4! datfrozenxid:oid! datminmxid dattablespace "
     "datcollate:text! datctype daticulocale:text datcollversion datacl:_text"},
    {"pg_db_role_setting", 2964, "setdatabase:oid! setrole setconfig:_text"},
    {"pg_default_acl", 826,
     "oid:oid! defaclrole defaclnamespace defaclobjtype:char! defaclacl:_text!"},
    {"pg_depend", 2608,
     "classid:oid! objid objsubid:int4! refclassid:oid! refobjid refobjsubid:int4! deptype:char!"},
    {"pg_description", 2609, "objoid:oid! classoid objsubid:int4! description:text!"},
    {"pg_enum", 3501, "oid:oid! enumtypid enumsortorder:float4! enumlabel:name!"},
    {"pg_event_trigger", 3466,
     "oid:oid! evtname:name! evtevent evtowner:oid! evtfoid evtenabled:char! evttags:_text"},
    {"pg_extension", 3079,
     "oid:oid! extname:name! extowner:oid! extnamespace extrelocatable:bool! extversion:text! "
     "extconfig:_oid extcondition:_text"},
    {"pg_foreign_data_wrapper", 2328,
     "oid:oid! fdwname:name! fdwowner:oid! fdwhandler fdwvalidator fdwacl:_text fdwoptions"},
    {"pg_foreign_server", 1417,
     "oid:oid! srvname:name! srvowner:oid! srvfdw srvtype:text srvversion srvacl:_text "
     "srvoptions"},
    {"pg_foreign_table", 3118, "ftrelid:oid! ftserver ftoptions:_text"},
    {"pg_index", 2610,
     "indexrelid:oid! indrelid indnatts:int2! indnkeyatts indisunique:bool! indnullsnotdistinct "
     "indisprimary indisexclusion indimmediate indisclustered indisvalid indcheckxmin indisready "
     "indislive indisreplident indkey:int2vector! indcollation:oidvector! indclass "
     "indoption:int2vector! indexprs:text indpred"},
    {"pg_indexes", 0, "schemaname:name tablename indexname tablespace indexdef:text"},
    {"pg_inherits", 2611, "inhrelid:oid! inhparent inhseqno:int4! inhdetachpending:bool!"},
    {"pg_init_privs", 3394, "objoid:oid! classoid objsubid:int4! privtype:char! initprivs:_text!"},
    {"pg_language", 2612,
     "oid:oid! lanname:name! lanowner:oid! lanispl:bool! lanpltrusted lanplcallfoid:oid! "
     "laninline lanvalidator lanacl:_text"},
    {"pg_largeobject", 2613, "loid:oid! pageno:int4! data:bytea!"},
    {"pg_largeobject_metadata", 2995, "oid:oid! lomowner lomacl:_text"},
    {"pg_matviews", 0,
     "schemaname:name matviewname matviewowner tablespace hasindexes:bool ispopulated "
     "definition:text"},
    {"pg_namespace", 2615, "oid:oid! nspname:name! nspowner:oid! nspacl:_text"},
    {"pg_opclass", 2616,
     "oid:oid! opcmethod opcname:name! opcnamespace:oid! opcowner opcfamily opcintype "
     "opcdefault:bool! opckeytype:oid!"},
    {"pg_operator", 2617,
     "oid:oid! oprname:name! oprnamespace:oid! oprowner oprkind:char! oprcanmerge:bool! "
     "oprcanhash oprleft:oid! oprright oprresult oprcom oprnegate oprcode:regproc! oprrest "
     "oprjoin"},
    {"pg_opfamily", 2753, "oid:oid! opfmethod opfname:name! opfnamespace:oid! opfowner"},
    {"pg_partitioned_table", 3350,
     "partrelid:oid! partstrat:char! partnatts:int2! partdefid:oid! partattrs:int2vector! "
     "partclass:oidvector! partcollation partexprs:text"},
    {"pg_policies", 0,
     "schemaname:name tablename policyname permissive:text roles:_name cmd:text qual with_check"},
    {"pg_policy", 3256,
     "oid:oid! polname:name! polrelid:oid! polcmd:char! polpermissive:bool! polroles:_oid! "
     "polqual:text polwithcheck"},
    {"pg_prepared_statements", 0,
     "name:text statement prepare_time:timestamptz parameter_types:_oid from_sql:bool "
     "generic_plans:int8 custom_plans"},
    {"pg_proc", 1255,
     "oid:oid! proname:name! pronamespace:oid! proowner prolang procost:float4! prorows "
     "provariadic:oid! prosupport:regproc! prokind:char! prosecdef:bool! proleakproof "
     "proisstrict proretset provolatile:char! proparallel pronargs:int2! pronargdefaults "
     "prorettype:oid! proargtypes:oidvector! proallargtypes:_oid proargmodes:_char "
     "proargnames:_text proargdefaults:text protrftypes:_oid prosrc:text! probin:text prosqlbody "
     "proconfig:_text proacl"},
    {"pg_publication", 6104,
     "oid:oid! pubname:name! pubowner:oid! puballtables:bool! pubinsert pubupdate pubdelete "
     "pubtruncate pubviaroot"},
    {"pg_publication_namespace", 6237, "oid:oid! pnpubid pnnspid"},
    {"pg_publication_rel", 6106, "oid:oid! prpubid prrelid prqual:text prattrs:int2vector"},
    {"pg_range", 3541,
     "rngtypid:oid! rngsubtype rngmultitypid rngcollation rngsubopc rngcanonical:regproc! "
     "rngsubdiff"},
    {"pg_rewrite", 2618,
     "oid:oid! rulename:name! ev_class:oid! ev_type:char! ev_enabled is_instead:bool! "
     "ev_qual:text! ev_action"},
    {"pg_roles", 0,
     "rolname:name rolsuper:bool rolinherit rolcreaterole rolcreatedb rolcanlogin rolreplication "
     "rolconnlimit:int4 rolpassword:text rolvaliduntil:timestamptz rolbypassrls:bool "
     "rolconfig:_text oid:oid"},
    {"pg_seclabel", 3596, "objoid:oid! classoid objsubid:int4! provider:text! label"},
    {"pg_seclabels", 0,
     "objoid:oid classoid objsubid:int4 objtype:text objnamespace:oid objname:text provider "
     "label"},
    {"pg_sequence", 2224,
     "seqrelid:oid! seqtypid seqstart:int8! seqincrement seqmax seqmin seqcache seqcycle:bool!"},
    {"pg_sequences", 0,
     "schemaname:name sequencename sequenceowner data_type:regtype start_value:int8 min_value "
     "max_value increment_by cycle:bool cache_size:int8 last_value"},
    {"pg_settings", 0,
     "name:text setting unit category short_desc extra_desc context vartype source min_val "
     "max_val enumvals:_text boot_val:text reset_val sourcefile sourceline:int4 "
     "pending_restart:bool"},
    {"pg_shdepend", 1214,
     "dbid:oid! classid objid objsubid:int4! refclassid:oid! refobjid deptype:char!"},
    {"pg_shdescription", 2396, "objoid:oid! classoid description:text!"},
    {"pg_stat_activity", 0,
     "datid:oid datname:name pid:int4 leader_pid usesysid:oid usename:name application_name:text "
     "client_addr client_hostname client_port:int4 backend_start:timestamptz xact_start "
     "query_start state_change wait_event_type:text wait_event state backend_xid:oid "
     "backend_xmin query_id:int8 query:text backend_type"},
    {"pg_stat_all_tables", 0,
     "relid:oid schemaname:name relname seq_scan:int8 seq_tup_read idx_scan idx_tup_fetch "
     "n_tup_ins n_tup_upd n_tup_del n_tup_hot_upd n_live_tup n_dead_tup n_mod_since_analyze "
     "n_ins_since_vacuum last_vacuum:timestamptz last_autovacuum last_analyze last_autoanalyze "
     "vacuum_count:int8 autovacuum_count analyze_count autoanalyze_count"},
    {"pg_stat_user_tables", 0,
     "relid:oid schemaname:name relname seq_scan:int8 seq_tup_read idx_scan idx_tup_fetch "
     "n_tup_ins n_tup_upd n_tup_del n_tup_hot_upd n_live_tup n_dead_tup n_mod_since_analyze "
     "n_ins_since_vacuum last_vacuum:timestamptz last_autovacuum last_analyze last_autoanalyze "
     "vacuum_count:int8 autovacuum_count analyze_count autoanalyze_count"},
    {"pg_statio_all_tables", 0,
     "relid:oid schemaname:name relname heap_blks_read:int8 heap_blks_hit idx_blks_read "
     "idx_blks_hit"},
    {"pg_statio_user_tables", 0,
     "relid:oid schemaname:name relname heap_blks_read:int8 heap_blks_hit idx_blks_read "
     "idx_blks_hit"},
    {"pg_statistic_ext", 3381,
     "oid:oid! stxrelid stxname:name! stxnamespace:oid! stxowner stxstattarget:int4! "
     "stxkeys:int2vector! stxkind:_char! stxexprs:text"},
    {"pg_subscription", 6100,
     "oid:oid! subdbid subskiplsn:text! subname:name! subowner:oid! subenabled:bool! subbinary "
     "substream subtwophasestate:char! subdisableonerr:bool! subconninfo:text! subslotname:name "
     "subsynccommit:text! subpublications:_text!"},
    {"pg_tables", 0,
     "schemaname:name tablename tableowner tablespace hasindexes:bool hasrules hastriggers "
     "rowsecurity"},
    {"pg_tablespace", 1213, "oid:oid! spcname:name! spcowner:oid! spcacl:_text spcoptions"},
    {"pg_transform", 3576, "oid:oid! trftype trflang trffromsql:regproc! trftosql"},
    {"pg_trigger", 2620,
     "oid:oid! tgrelid tgparentid tgname:name! tgfoid:oid! tgtype:int2! tgenabled:char! "
     "tgisinternal:bool! tgconstrrelid:oid! tgconstrindid tgconstraint tgdeferrable:bool! "
     "tginitdeferred tgnargs:int2! tgattr:int2vector! tgargs:bytea! tgqual:text tgoldtable:name "
     "tgnewtable"},
    {"pg_ts_config", 3602, "oid:oid! cfgname:name! cfgnamespace:oid! cfgowner cfgparser"},
    {"pg_ts_dict", 3600,
     "oid:oid! dictname:name! dictnamespace:oid! dictowner dicttemplate dictinitoption:text"},
    {"pg_ts_parser", 3601,
     "oid:oid! prsname:name! prsnamespace:oid! prsstart:regproc! prstoken prsend prsheadline "
     "prslextype"},
    {"pg_ts_template", 3764,
     "oid:oid! tmplname:name! tmplnamespace:oid! tmplinit:regproc! tmpllexize"},
    {"pg_type", 1247,
     "oid:oid! typname:name! typnamespace:oid! typowner typlen:int2! typbyval:bool! "
     "typtype:char! typcategory typispreferred:bool! typisdefined typdelim:char! typrelid:oid! "
     "typsubscript:regproc! typelem:oid! typarray typinput:regproc! typoutput typreceive typsend "
     "typmodin typmodout typanalyze typalign:char! typstorage typnotnull:bool! typbasetype:oid! "
     "typtypmod:int4! typndims typcollation:oid! typdefaultbin:text typdefault typacl:_text"},
    {"pg_user", 0,
     "usename:name usesysid:oid usecreatedb:bool usesuper userepl usebypassrls passwd:text "
     "valuntil:timestamptz useconfig:_text"},
    {"pg_user_mappings", 0, "umid:oid srvid srvname:name umuser:oid usename:name umoptions:_text"},
    {"pg_views", 0, "schemaname:name viewname viewowner definition:text"},
});

constexpr auto ofInformationSchema = std::to_array<Layout>({
    {"check_constraints", 0,
     "constraint_catalog:name constraint_schema constraint_name check_clause:text"},
    {"columns", 0,
     "table_catalog:name table_schema table_name column_name ordinal_position:int4 "
     "column_default:text is_nullable data_type character_maximum_length:int4 "
     "character_octet_length numeric_precision numeric_precision_radix numeric_scale "
     "datetime_precision interval_type:text interval_precision:int4 character_set_catalog:name "
     "character_set_schema character_set_name collation_catalog collation_schema collation_name "
     "domain_catalog domain_schema domain_name udt_catalog udt_schema udt_name scope_catalog "
     "scope_schema scope_name maximum_cardinality:int4 dtd_identifier:name "
     "is_self_referencing:text is_identity identity_generation identity_start identity_increment "
     "identity_maximum identity_minimum identity_cycle is_generated generation_expression "
     "is_updatable"},
    {"constraint_column_usage", 0,
     "table_catalog:name table_schema table_name column_name constraint_catalog "
     "constraint_schema constraint_name"},
    {"domains", 0,
     "domain_catalog:name domain_schema domain_name data_type:text character_maximum_length:int4 "
     "character_octet_length collation_name:name numeric_precision:int4 numeric_precision_radix "
     "numeric_scale datetime_precision domain_default:text udt_catalog:name udt_schema udt_name"},
    {"key_column_usage", 0,
     "constraint_catalog:name constraint_schema constraint_name table_catalog table_schema "
     "table_name column_name ordinal_position:int4 position_in_unique_constraint"},
    {"parameters", 0,
     "specific_catalog:name specific_schema specific_name ordinal_position:int4 "
     "parameter_mode:text is_result as_locator parameter_name:name data_type:text "
     "character_maximum_length:int4 character_octet_length collation_name:name "
     "numeric_precision:int4 numeric_precision_radix numeric_scale datetime_precision "
     "udt_catalog:name udt_schema udt_name parameter_default:text"},
    {"referential_constraints", 0,
     "constraint_catalog:name constraint_schema constraint_name unique_constraint_catalog "
     "unique_constraint_schema unique_constraint_name match_option:text update_rule delete_rule"},
    {"role_table_grants", 0,
     "grantor:name grantee table_catalog table_schema table_name privilege_type:text "
     "is_grantable with_hierarchy"},
    {"routines", 0,
     "specific_catalog:name specific_schema specific_name routine_catalog routine_schema "
     "routine_name routine_type:text data_type type_udt_name:name routine_body:text "
     "routine_definition external_language is_deterministic security_type"},
    {"schemata", 0,
     "catalog_name:name schema_name schema_owner default_character_set_catalog "
     "default_character_set_schema default_character_set_name sql_path:text"},
    {"sequences", 0,
     "sequence_catalog:name sequence_schema sequence_name data_type:text numeric_precision:int4 "
     "numeric_precision_radix numeric_scale start_value:text minimum_value maximum_value "
     "increment cycle_option"},
    {"table_constraints", 0,
     "constraint_catalog:name constraint_schema constraint_name table_catalog table_schema "
     "table_name constraint_type:text is_deferrable initially_deferred enforced nulls_distinct"},
    {"table_privileges", 0,
     "grantor:name grantee table_catalog table_schema table_name privilege_type:text "
     "is_grantable with_hierarchy"},
    {"tables", 0,
     "table_catalog:name table_schema table_name table_type:text "
     "self_referencing_column_name:name reference_generation:text user_defined_type_catalog:name "
     "user_defined_type_schema user_defined_type_name is_insertable_into:text is_typed "
     "commit_action"},
    {"triggers", 0,
     "trigger_catalog:name trigger_schema trigger_name event_manipulation:text "
     "event_object_catalog:name event_object_schema event_object_table action_order:int4 "
     "action_condition:text action_statement action_orientation action_timing "
     "action_reference_old_table:name action_reference_new_table action_reference_old_row "
     "action_reference_new_row created:timestamptz"},
    {"views", 0,
     "table_catalog:name table_schema table_name view_definition:text check_option is_updatable "
     "is_insertable_into is_trigger_updatable is_trigger_deletable is_trigger_insertable_into"},
});

}  // namespace

std::span<const Layout> layoutsIn(std::string_view schema) {
  if (schema == postgres::catalogSchema) return ofCatalog;
  return schema == postgres::informationSchema ? ofInformationSchema : std::span<const Layout>();
}

}  // namespace bennu::introspection
