# Run by bundle.cmake: lists the conda packages that the `bundled` files of `environment` come from,
# those that are compiled into the program, and CUPTI's, and copies their licences.

set(compiled_in cli11 cuda-cupti cuda-cudart-static_linux-64 font-ttf-ibm-plex-sans font-ttf-source-code-pro
  glm nlohmann_json)
# These leave their licence to a sister package, or to the environment's share/licenses.
set(filed_under_libfreetype6 freetype)
set(filed_under_libgcc gcc-libs)
set(filed_under_libstdcxx libstdc++)

set(licences ${CMAKE_INSTALL_PREFIX}/share/doc/dim3viz/licences)
set(index "# What is bundled\n\nEach is unchanged, but that the compiler's libraries have lost their \
debugging information. Its package's recipe names its source code. The folders here hold the \
licences.\n\n| Package | Version | Licence |\n| --- | --- | --- |\n")

# Sets `found` to whether the package that `record` describes has a bundled file.
function(has_bundled_file record)
  set(found OFF PARENT_SCOPE)
  foreach(file IN LISTS bundled)
    file(RELATIVE_PATH file ${real_environment} ${file})
    string(FIND "${record}" "\"${file}\"" at)
    if(at GREATER_EQUAL 0)
      set(found ON PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# Sets `texts` to the folder of a package's licence files, if it has one.
function(find_licences name)
  file(GLOB texts ${environment}/share/licenses/${name})
  file(GLOB path ${environment}/conda-meta/${name}-[0-9]*.json ${cupti_records}/${name}-[0-9]*.json)
  if(path AND NOT texts)
    file(READ ${path} record)
    string(JSON unpacked GET "${record}" extracted_package_dir)
    file(GLOB texts ${unpacked}/info/licenses)
  endif()
  set(texts ${texts} PARENT_SCOPE)
endfunction()

file(REAL_PATH ${environment} real_environment)
file(GLOB paths ${environment}/conda-meta/*.json ${cupti_records}/cuda-cupti-[0-9]*.json)
foreach(path IN LISTS paths)
  string(REGEX REPLACE "^.*/(.*)-[^-]*-[^-]*$" "\\1" name ${path})
  # A record lists every file of its package, so only the lines about libraries are searched.
  file(STRINGS ${path} lines REGEX "\"lib/[^/]*\\.so")
  has_bundled_file("${lines}")
  if(NOT found AND NOT name IN_LIST compiled_in)
    continue()
  endif()
  file(READ ${path} record)
  string(JSON version GET "${record}" version)
  string(JSON licence GET "${record}" license)
  string(APPEND index "| ${name} | ${version} | ${licence} |\n")
  if(DEFINED filed_under_${name})
    find_licences(${filed_under_${name}})
  else()
    find_licences(${name})
  endif()
  if(texts)
    file(INSTALL ${texts}/ DESTINATION ${licences}/${name} MESSAGE_NEVER)
  else()
    message(WARNING "The text of ${name}'s licence is not in conda's package cache. Before you hand "
      "this copy on, delete ${environment} and build again, which fetches it.")
  endif()
endforeach()
file(WRITE "$ENV{DESTDIR}${licences}/README.md" "${index}")
