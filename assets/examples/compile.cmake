# Compiles the example `file` with `nvcc`, and writes `entry`: the initialiser of its `Example`.
cmake_minimum_required(VERSION 3.25)

cmake_path(GET file STEM name)
cmake_path(REMOVE_EXTENSION entry LAST_ONLY OUTPUT_VARIABLE stem)
file(READ ${file} source)
file(WRITE ${stem}.cu "#line 1 \"${name}.cu\"\n${source}")
separate_arguments(language_flags)
if(host_compiler)
  list(APPEND nvcc -ccbin ${host_compiler})
endif()
# As for a user's file, kernels that launch kernels need relocatable code.
set(relocatable false)
if(source MATCHES "__global__([^\n]|\n[^}])*<<<")
  set(relocatable true)
endif()

# The debugging information holds the working folder and the file's path, which are not to be ours.
function(run_nvcc)
  execute_process(COMMAND ${nvcc} -rdc=${relocatable} ${ARGN} WORKING_DIRECTORY /
    OUTPUT_VARIABLE printed ERROR_VARIABLE printed RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${printed}")
  endif()
  set(printed "${printed}" PARENT_SCOPE)
endfunction()

# For the oldest GPUs that can run it. Asynchronous copies came with sm_80.
set(oldest 75)
if(source MATCHES "<cuda_pipeline.h>")
  set(oldest 80)
endif()

function(make_ptx mode flag)
  run_nvcc(-ptx ${language_flags} -arch=compute_${oldest} ${flag} -Xcicc --orig_src_file_name,${name}.cu
    -o ${stem}.${mode}.ptx ${stem}.cu)
  file(READ ${stem}.${mode}.ptx text)
  string(REGEX REPLACE "(\\.file[ \t]+[0-9]+ \")/*${name}\\.cu\"" "\\1${name}.cu\"" text "${text}")
  string(REGEX REPLACE "(\\.file[ \t]+[0-9]+ \")[^\"]*/" "\\1/usr/local/cuda/include/" text "${text}")
  set(${mode} "${text}" PARENT_SCOPE)
endfunction()
make_ptx(written -G)
make_ptx(optimised -lineinfo)

run_nvcc(--list-gpu-code)
string(REGEX MATCHALL "sm_(${oldest}|80|86|87|89|90|100|120)" gpus "${printed}")
list(TRANSFORM gpus REPLACE "sm_(.*)" "-gencode=arch=compute_${oldest},code=sm_\\1")
run_nvcc(-fatbin ${gpus} -Xptxas -v -o ${stem}.fatbin ${stem}.optimised.ptx)
string(REGEX MATCHALL "[^\n]*(Compiling entry|: Used )[^\n]*\n" lines "${printed}")
string(JOIN "" resources ${lines})

set(text "{\"${name}\"sv,\n")
foreach(part source written optimised resources)
  string(APPEND text "R\"example(${${part}})example\"sv,\n")
endforeach()
file(WRITE ${entry} "${text}},\n")
